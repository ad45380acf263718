// Picks the kernel that suits the bindings, and queues it.
#include "runtime/stage.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/Support/MathExtras.h>

namespace glslcl::runtime {
namespace {

bool needsMemory(const opencl::Resource &resource) { return resource.reads || resource.writes; }

bool hasIntegerUniforms(const opencl::Interface &interface) {
  return llvm::any_of(interface.uniforms, [](const opencl::Member &uniform) {
    return uniform.scalar != ir::Scalar::Float && uniform.scalar != ir::Scalar::Double;
  });
}

} // namespace

StageRunner::StageRunner(ContextImpl &context, compiler::LinkedStage stage,
                         opencl::KernelOptions options)
    : context_(context), stage_(std::move(stage)), options_(std::move(options)),
      parameters_(interface().parameters), bound_(interface().resources.size()) {}

void StageRunner::bind(unsigned resource, Bound bound) {
  if (!needsMemory(interface().resources[resource]))
    return;
  bound_[resource] = std::move(bound);
  aliasClasses_.clear();
}

void StageRunner::classifyAliases() {
  llvm::IntEqClasses classes(bound_.size());
  for (unsigned later = 0; later < bound_.size(); ++later)
    for (unsigned earlier = 0; earlier < later; ++earlier)
      if (bound_[later].footprint.overlaps(bound_[earlier].footprint))
        classes.join(earlier, later);
  for (unsigned resource = 0; resource < bound_.size(); ++resource)
    aliasClasses_.push_back(classes.findLeader(resource) + 1);
}

llvm::SmallVector<unsigned> StageRunner::chooseImageObjects() const {
  const std::vector<opencl::Resource> &resources = interface().resources;
  const auto isKnown = [&](uint32_t offset) {
    return specializer_->known().words.contains(offset);
  };
  const auto isWritten = [&](unsigned resource) {
    for (unsigned other = 0; other < resources.size(); ++other)
      if (resources[other].writes && aliasClasses_[other] == aliasClasses_[resource])
        return true;
    return false;
  };
  llvm::SmallVector<unsigned> objects;
  const std::lock_guard lock(context_.mutex);
  for (unsigned index = 0; index < resources.size(); ++index) {
    const opencl::Resource &resource = resources[index];
    if (resource.hardwareCanSample && bound_[index].canBeObject &&
        bound_[index].storage->isWorthAnObject() &&
        isKnown(resource.descriptor + offsetof(opencl::ImageDescriptor, levels)) &&
        isKnown(resource.descriptor + sizeof(opencl::ImageDescriptor)) && !isWritten(index) &&
        objects.size() < context_.device.maxImageArguments)
      objects.push_back(index);
  }
  return objects;
}

void StageRunner::chooseKernel() {
  if (options_.optimize) {
    if (!specializer_)
      specializer_.emplace(interface(), hasIntegerUniforms(interface())
                                            ? cachedLoopBounds(context_, stage_)
                                            : std::vector<uint32_t>());
    if (aliasClasses_.empty())
      classifyAliases();
    const bool changed = specializer_->observe(parameters_, aliasClasses_);
    const llvm::SmallVector<unsigned> objects = chooseImageObjects();
    if (changed || !std::ranges::equal(objects, options_.known.imageObjects)) {
      options_.known = specializer_->known();
      options_.known.imageObjects.assign(objects.begin(), objects.end());
      kernel_ = nullptr;
    }
  }
  if (kernel_)
    return;
  auto found = kernels_.find(options_.known);
  if (found == kernels_.end())
    found = kernels_.emplace(options_.known, buildKernel(context_, stage_, options_)).first;
  kernel_ = &found->second;
}

// Queued launches keep reading the old buffer, so new values need no wait.
cl_mem StageRunner::parameterBuffer() {
  if (bufferedParameters_ != parameters_) {
    parameterBuffer_ = context_.allocate(parameters_.size(), CL_MEM_READ_ONLY, parameters_.data());
    bufferedParameters_ = parameters_;
  }
  return parameterBuffer_.get();
}

void StageRunner::setArguments(llvm::SmallVectorImpl<LastUse *> &touched) {
  using opencl::Argument;
  const auto memoryFor = [&](const Argument &argument) {
    if (argument.kind == Argument::ParametersBuffer)
      return parameterBuffer();
    Storage *storage = bound_[argument.resource].storage.get();
    if (!storage)
      return context_.nothing.get();
    touched.push_back(&storage->lastUse);
    return argument.kind == Argument::ImageObject
               ? storage->useAsObject()
               : storage->useAsBuffer(interface().resources[argument.resource].writes);
  };
  cl_uint index = 0;
  for (const Argument &argument : kernel_->generated.arguments) {
    const auto set = [&](size_t size, const void *value) {
      cl::check(clSetKernelArg(kernel_->kernel.get(), index++, size, value),
                "set a kernel's argument");
    };
    if (argument.kind == Argument::ParametersByValue) {
      set(parameters_.size(), parameters_.data());
    } else {
      cl_mem memory = memoryFor(argument);
      set(sizeof(cl_mem), &memory);
    }
  }
}

void StageRunner::launch(const opencl::LaunchDescriptor &launch) {
  if (llvm::is_contained(launch.extent, 0))
    return;
  write(0, launch);
  chooseKernel();
  const opencl::Launch &shape = kernel_->generated.launch;
  std::array<size_t, 3> local = {}, global = {};
  for (unsigned axis = 0; axis < 3; ++axis) {
    local[axis] = shape.localSize[axis];
    global[axis] = llvm::alignTo(
        llvm::divideCeil(uint64_t{launch.extent[axis]}, uint64_t{shape.invocationsPerItem[axis]}),
        local[axis]);
  }
  llvm::SmallVector<LastUse *, 16> touched;
  const std::lock_guard lock(context_.mutex);
  setArguments(touched);
  submit(context_, kMainQueue, touched, "run " + stage_.name,
         command(clEnqueueNDRangeKernel, kernel_->kernel.get(), 3, nullptr, global.data(),
                 local.data()));
  ++context_.statistics.launches;
}

} // namespace glslcl::runtime
