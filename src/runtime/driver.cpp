#include "runtime/driver.h"

#include "runtime/archive.h"
#include "runtime/context.h"
#include "runtime/pocl_header.h"

#include <llvm/Support/BuryPointer.h>

#include <cstdio>

namespace glslcl::runtime {
namespace {

// If this fails, the first real launch finishes the kernel.
void launchIdly(const ContextImpl &context, const cl::Program &program, const DriverJob &job) {
  if (job.idleArguments.empty())
    return;
  const cl::Kernel kernel(clCreateKernel(program.get(), job.entry.c_str(), nullptr));
  const cl::Queue queue(clCreateCommandQueue(context.context.get(), context.device.id, 0, nullptr));
  cl_uint index = 0;
  for (const uint32_t bytes : job.idleArguments) {
    const std::vector<std::byte> zeros(bytes ? bytes : sizeof(cl_mem));
    clSetKernelArg(kernel.get(), index++, zeros.size(), zeros.data());
  }
  const size_t one = 1;
  if (clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &one, &one, 0, nullptr,
                             nullptr) == CL_SUCCESS)
    clFinish(queue.get());
}

// Warnings are off because some drivers print them.
cl_int runDriver(const ContextImpl &context, const cl::Program &program, const char *more = "") {
  // GLSL lets subnormals flush to zero, but asking for that makes NVIDIA's code slower.
  const char *flush = context.device.stallsOnSubnormals ? "-cl-denorms-are-zero " : "";
  const char *dots = context.device.computeCapability >= 61 ? "-DGLSLCL_DP4A " : "";
  const std::string options =
      concat("-cl-std=CL1.2 -w ", flush, dots, more, context.settings.buildOptions);
  return clBuildProgram(program.get(), 1, &context.device.id, options.c_str(), nullptr, nullptr);
}

} // namespace

cl::Program buildBinary(const ContextImpl &context, const std::string &binary) {
  const auto *bytes = reinterpret_cast<const unsigned char *>(binary.data());
  const size_t size = binary.size();
  cl::Program program(clCreateProgramWithBinary(context.context.get(), 1, &context.device.id, &size,
                                                &bytes, nullptr, nullptr));
  return program && runDriver(context, program) == CL_SUCCESS ? program : cl::Program();
}

cl::Program buildSource(const ContextImpl &context, const std::string &shader,
                        const std::string &source) {
  const std::string action = "build the kernel of " + shader;
  const std::optional<std::string> declarations =
      context.device.hasSlowHeader ? declarationsFor(source) : std::nullopt;
  const std::string whole = declarations.value_or("") + source;
  const char *text = whole.c_str();
  auto program = cl::Program::create(action, clCreateProgramWithSource, context.context.get(), 1,
                                     &text, nullptr);
  const cl_int status = runDriver(context, program, declarations ? kWithoutPoclHeader : "");
  if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS)
    fail(Error::Kind::Driver, "cannot ", action, ": the driver of ", context.device.info.name,
         " refused it:\n",
         cl::infoText(clGetProgramBuildInfo, program.get(), context.device.id,
                      CL_PROGRAM_BUILD_LOG));
  cl::check(status, action);
  return program;
}

cl::Program BuildHelpers::build(const ContextImpl &context, const std::string &shader,
                                const DriverJob &job) {
  if (context.settings.helperCommand.empty() || !context.device.buildsOneAtATime)
    return buildSource(context, shader, job.source);
  const std::unique_lock here(driverMutex_, std::try_to_lock);
  const bool isCached = !here && !haveFailed_ && delegate(context, job);
  cl::Program program = buildSource(context, shader, job.source);
  if (!isCached)
    launchIdly(context, program, job);
  return program;
}

// A helper only saves time, so its failure is no error.
bool BuildHelpers::delegate(const ContextImpl &context, const DriverJob &job) {
  constexpr unsigned kMostHelpers = 8; // each takes about 200 MB
  std::list<os::Helper> own;
  std::unique_lock lock(mutex_);
  if (!idle_.empty())
    own.splice(own.end(), idle_, idle_.begin());
  else if (started_++ < kMostHelpers)
    own.emplace_back(context.settings.helperCommand);
  else
    return false;
  lock.unlock();
  const Packer request =
      Packer()(context.device.info.index, job.source, job.entry, job.idleArguments);
  const bool isDone = own.front().ask(Packer()(request.bytes).bytes);
  lock.lock();
  if (isDone)
    idle_.splice(idle_.end(), own);
  else if (!haveFailed_.exchange(true))
    context.log(LogLevel::Info, "a helper failed, so kernels are built one at a time");
  return isDone;
}

} // namespace glslcl::runtime

void glslcl::helpWithBuilds() {
  using namespace runtime;
  Context *context = nullptr;
  for (size_t size = 0; std::fread(&size, sizeof size, 1, stdin) == 1;) {
    std::string request(size, '\0');
    if (std::fread(request.data(), size, 1, stdin) != 1)
      return;
    decltype(DeviceInfo::index) device = 0;
    DriverJob job;
    Unpacker{request}(device, job.source, job.entry, job.idleArguments);
    if (!context) // never freed, since that takes long and the process then ends
      llvm::BuryPointer(context = new Context(std::to_string(device)));
    const ContextImpl &impl = Access::impl(*context);
    launchIdly(impl, buildSource(impl, job.entry, job.source), job);
    std::fputc('\n', stdout);
    std::fflush(stdout);
  }
}
