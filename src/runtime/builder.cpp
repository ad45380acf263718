// Builds kernels and caches them. The cache's key is the IR together with the options, so a hit
// skips both our optimiser and the driver's.
#include "runtime/builder.h"

#include "glsl/ir/limits.h"
#include "runtime/archive.h"
#include "runtime/disk_cache.h"
#include "runtime/thread_stacks.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <filesystem>
#include <fstream>

namespace glslcl::runtime {
namespace {

// What the cache holds of a kernel.
struct Compiled {
  template <class Archive>
  Archive transfer(Archive archive) {
    archive(kernel.name, kernel.source, kernel.arguments, kernel.launch, kernel.remarks,
            kernel.bytesRead, kernel.filtered, kernel.alternatives, kernel.precomputation.steps,
            kernel.precomputation.results, binary);
    return archive;
  }

  opencl::Kernel kernel;
  std::string binary;
};

Packer keyOf(std::string_view purpose, const compiler::LinkedStage &stage) {
  return Packer()(purpose, stage.ir, stage.drawing.triangles, stage.drawing.varyingLocations,
                  stage.drawing.hasDistances);
}

std::string driverKey(const ContextImpl &context) {
  const Device &device = context.device;
  return Packer()(device.info.name, device.info.driver, device.version,
                  context.settings.buildOptions)
      .bytes;
}

std::string kernelKey(const ContextImpl &context, const compiler::LinkedStage &stage,
                      const opencl::KernelOptions &options) {
  Packer key = keyOf("kernel", stage);
  key(options.optimize, options.target, options.vectorWidth, options.verify, options.name,
      options.lanes, options.group, options.maxGroupSize, options.maxGroupShape,
      options.subgroupSize, options.hasWarps, options.unrollsFurther, options.maxArgumentBytes,
      options.mayPrecompute, options.clearsShared, options.hasVariants, options.pinsOutputs,
      options.mayIdle, options.runsOnce, options.budgets);
  key(options.known.words, options.known.aliasClasses, options.known.imageObjects,
      options.known.possibleObjects, options.known.coversViewport, options.known.usesDrawState);
  for (const opencl::SizeRatio &ratio : options.known.ratios)
    key(ratio.word, ratio.side, ratio.factor, ratio.power, ratio.isFloat);
  return key.bytes + driverKey(context);
}

template <class Work>
auto withinLimits(const compiler::LinkedStage &stage, Work work) {
  try {
    return work();
  } catch (const ir::LimitError &error) {
    fail(Error::Kind::Compile, stage.name, ": error: ", error.what());
  }
}

void checkDeviceLimits(const Device &device, const std::string &shader,
                       const opencl::Kernel &kernel) {
  const auto require = [&](uint64_t needed, const auto &what, uint64_t most) {
    if (needed > most)
      fail(Error::Kind::Unsupported, shader, " needs ", needed, " ", what, ", but ",
           device.info.name, " allows ", most);
  };
  if (kernel.needsDoubles && !device.info.hasDoubles)
    fail(Error::Kind::Unsupported, shader, " uses doubles, which ", device.info.name, " lacks");
  const std::array<unsigned, 3> &group = kernel.launch.localSize;
  require(uint64_t{group[0]} * group[1] * group[2], "work-items in a work-group",
          device.maxGroupSize);
  for (unsigned axis = 0; axis < 3; ++axis)
    require(group[axis], concat("work-items along a work-group's ", "xyz"[axis], " axis"),
            device.maxGroupShape[axis]);
  require(kernel.launch.localBytes, "bytes of local (shared) memory", device.localBytes);
  uint64_t argumentBytes = 0;
  for (const opencl::Argument &argument : kernel.arguments)
    argumentBytes += argument.kind == opencl::Argument::ParametersByValue
                         ? kernel.interface.parameters.size() + kernel.precomputation.bytes()
                         : sizeof(uint64_t);
  require(argumentBytes, "bytes of kernel arguments for its uniforms, images and buffers",
          device.maxParameterBytes);
}

// Returns an empty kernel if the driver no longer accepts the cached one.
cl::Kernel loadCached(const ContextImpl &context, const std::string &shader,
                      const Compiled &compiled) {
  const cl::Program program = compiled.binary.empty()
                                  ? buildSource(context, shader, compiled.kernel.source)
                                  : buildBinary(context, compiled.binary);
  return cl::Kernel(program ? clCreateKernel(program.get(), compiled.kernel.name.c_str(), nullptr)
                            : nullptr);
}

// An adopted context may have several devices, and a program has a binary for each.
std::string binaryOf(const ContextImpl &context, const cl::Program &program) {
  const auto devices =
      cl::infoList<cl_device_id>(clGetProgramInfo, program.get(), CL_PROGRAM_DEVICES);
  const auto sizes = cl::infoList<size_t>(clGetProgramInfo, program.get(), CL_PROGRAM_BINARY_SIZES);
  const size_t ours = llvm::find(devices, context.device.id) - devices.begin();
  if (ours >= sizes.size())
    return {};
  std::string binary(sizes[ours], '\0');
  std::vector<char *> targets(sizes.size());
  targets[ours] = binary.data();
  if (clGetProgramInfo(program.get(), CL_PROGRAM_BINARIES, targets.size() * sizeof(char *),
                       targets.data(), nullptr) != CL_SUCCESS)
    return {};
  return binary;
}

void dumpText(const std::string &directory, const std::string &shader, const opencl::Kernel &kernel,
              llvm::StringRef extension, llvm::StringRef text) {
  if (directory.empty())
    return;
  llvm::sys::fs::create_directories(directory);
  const std::string path = concat(directory, "/", llvm::sys::path::filename(shader), "-",
                                  hexDigest(kernel.source).substr(0, 8), extension);
  if (!(std::ofstream(std::filesystem::path(path), std::ios::binary)
        << std::string_view(text) << std::flush))
    misuse("cannot write ", path, ", which GLSLCL_DUMP asks for");
}

// Writes whatever has been generated so far, so that a user can read a source that the driver
// refuses.
void dump(const std::string &directory, const std::string &shader, const Compiled &compiled) {
  dumpText(directory, shader, compiled.kernel, ".cl", compiled.kernel.source);
  const llvm::StringRef binary = llvm::StringRef(compiled.binary).rtrim('\0');
  if (!binary.empty() && !binary.contains('\0'))
    dumpText(directory, shader, compiled.kernel, ".ptx", binary);
}

DriverJob jobFor(const opencl::Kernel &kernel) {
  DriverJob job = {kernel.source, kernel.name};
  const uint32_t block = kernel.interface.parameters.size() + kernel.precomputation.bytes();
  if (kernel.canIdle)
    for (const opencl::Argument &argument : kernel.arguments)
      job.idleArguments.push_back(argument.kind == opencl::Argument::ParametersByValue ? block : 0);
  return job;
}

BuiltKernel buildCached(ContextImpl &context, const std::string &shader, const std::string &key,
                        llvm::function_ref<opencl::Kernel()> generate) {
  const std::string &dumpDirectory = context.settings.dumpDirectory;
  const DiskCache cache(context.settings.cacheDirectory);
  Compiled compiled;
  if (const std::optional<std::string> entry = cache.load(key)) {
    compiled.transfer(Unpacker{*entry});
    if (cl::Kernel kernel = loadCached(context, shader, compiled)) {
      context.count(&Statistics::cacheHits);
      context.log(LogLevel::Debug, "loaded a kernel of ", shader, " from the cache");
      dump(dumpDirectory, shader, compiled);
      return {std::move(compiled.kernel), std::move(kernel)};
    }
  }

  compiled = {generate()};
  dump(dumpDirectory, shader, compiled);
  const cl::Program program = context.helpers.build(context, shader, jobFor(compiled.kernel));
  compiled.kernel.interface = {};
  auto kernel = cl::Kernel::create("load the kernel of " + shader, clCreateKernel, program.get(),
                                   compiled.kernel.name.c_str());
  context.count(&Statistics::builds);
  context.log(LogLevel::Debug, "built a kernel of ", shader);
  if (context.device.keepsBinaries && (cache.isOn() || !dumpDirectory.empty())) {
    compiled.binary = binaryOf(context, program);
    dump(dumpDirectory, shader, compiled);
  }
  if (const std::error_code error = cache.store(key, compiled.transfer(Packer()).bytes))
    std::call_once(context.cacheFailure, [&] {
      context.log(LogLevel::Info, "cannot write to the kernel cache in ",
                  context.settings.cacheDirectory, ": ", error.message());
    });
  return {std::move(compiled.kernel), std::move(kernel)};
}

BuiltKernel buildExactly(ContextImpl &context, const compiler::LinkedStage &stage,
                         const opencl::KernelOptions &options) {
  return buildCached(context, stage.name, kernelKey(context, stage, options), [&] {
    opencl::Kernel kernel =
        withinLimits(stage, [&] { return compiler::makeKernel(stage, options); });
    checkDeviceLimits(context.device, stage.name, kernel);
    return kernel;
  });
}

// A kernel that needs many registers may be limited to smaller groups than the device's largest.
size_t largestGroupOf(const Device &device, const cl::Kernel &kernel) {
  if (device.fitsAnyKernelInAGroup)
    return device.maxGroupSize;
  return cl::info<size_t>(clGetKernelWorkGroupInfo, kernel.get(), device.id,
                          CL_KERNEL_WORK_GROUP_SIZE);
}

size_t groupSizeOf(const BuiltKernel &built) {
  const auto [x, y, z] = built.generated.launch.localSize;
  return size_t{x} * y * z;
}

// The driver may copy a group's arrays, so they get only half of the stack.
void checkStack(const ContextImpl &context, const std::string &shader, const BuiltKernel &built) {
  constexpr uint64_t kAlwaysFits = 512 << 10;
  const uint64_t needed = groupSizeOf(built) * built.generated.launch.keptBytes;
  if (needed <= kAlwaysFits || !context.device.keepsGroupsOnAStack)
    return;
  const uint64_t most = workerStackBytes(context.context.get(), context.device.id) / 2;
  if (most != 0 && needed > most)
    fail(Error::Kind::Unsupported, shader, " needs ", needed,
         " bytes for the local arrays of a work-group with barriers, but ",
         context.device.info.name, " allows ", most,
         ", which is half of a thread's stack; use smaller groups, or raise `ulimit -s`");
}

std::string shapeKey(const ContextImpl &context, const compiler::LinkedStage &stage,
                     const opencl::KernelOptions &options) {
  return "shape of " + kernelKey(context, stage, options);
}

std::vector<unsigned> cachedResources(const ContextImpl &context, const std::string &key,
                                      llvm::function_ref<std::vector<unsigned>()> find) {
  const DiskCache cache(context.settings.cacheDirectory);
  std::vector<unsigned> resources;
  if (const std::optional<std::string> entry = cache.load(key)) {
    Unpacker{*entry}(resources);
    return resources;
  }
  resources = find();
  cache.store(key, Packer()(resources).bytes);
  return resources;
}

} // namespace

BuiltKernel buildKernel(ContextImpl &context, const compiler::LinkedStage &stage,
                        opencl::KernelOptions options) {
  std::optional<std::string> winner;
  if (context.settings.tuning == Tuning::Background)
    winner = DiskCache(context.settings.cacheDirectory).load(shapeKey(context, stage, options));
  opencl::Shape shape;
  if (winner)
    Unpacker{*winner}(shape);
  if (shape.lanes[0])
    shape.applyTo(options);

  BuiltKernel built = buildExactly(context, stage, options);
  // If the shader's groups cannot shrink, the launch reports the problem.
  while (groupSizeOf(built) > largestGroupOf(context.device, built.kernel) &&
         groupSizeOf(built) <= options.maxGroupSize) {
    options.maxGroupSize = largestGroupOf(context.device, built.kernel);
    built = buildExactly(context, stage, options);
  }
  checkStack(context, stage.name, built);
  built.isMeasured = winner.has_value();
  return built;
}

cl::Kernel buildText(ContextImpl &context, const std::string &title, const std::string &source,
                     const std::string &entry) {
  const std::string key = Packer()("text", source, entry).bytes + driverKey(context);
  return buildCached(context, title, key, [&] { return opencl::Kernel{entry, source}; }).kernel;
}

void rememberShape(const ContextImpl &context, const compiler::LinkedStage &stage,
                   const opencl::KernelOptions &options, const opencl::Shape &shape) {
  DiskCache(context.settings.cacheDirectory)
      .store(shapeKey(context, stage, options), Packer()(shape).bytes);
}

std::vector<unsigned> sensitiveResourcesOf(const ContextImpl &context,
                                           const compiler::LinkedStage &stage) {
  return cachedResources(context, keyOf("sensitive resources", stage).bytes,
                         [&] { return compiler::findSensitiveResources(stage); });
}

std::vector<unsigned> filteredResourcesOf(const ContextImpl &context,
                                          const compiler::LinkedStage &stage,
                                          const opencl::KernelOptions &options) {
  return cachedResources(context, "filtered resources of " + kernelKey(context, stage, options),
                         [&] { return compiler::findFilteredResources(stage, options); });
}

void dumpRemarks(const ContextImpl &context, const compiler::LinkedStage &stage,
                 const opencl::Kernel &kernel) {
  dumpText(context.settings.dumpDirectory, stage.name, kernel, ".txt",
           llvm::join(kernel.remarks, "\n") + "\n");
}

PendingKernel::PendingKernel(ContextImpl &context, const compiler::LinkedStage &stage,
                             const opencl::KernelOptions &options)
    : task_(
          Access::context(context.shared_from_this()),
          [this, &context, &stage, options] {
            try {
              built_ = buildKernel(context, stage, options);
            } catch (const std::exception &error) {
              context.log(LogLevel::Info, stage.name,
                          " keeps its kernel, since a faster one failed to build: ", error.what());
            }
          },
          Urgency::Background) {}

std::optional<BuiltKernel> PendingKernel::take() {
  task_.wait();
  return std::move(built_);
}

} // namespace glslcl::runtime
