// Describes a launch, gets the kernel that suits it, and queues that.
#include "runtime/stage.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace glslcl::runtime {
namespace {

bool needsMemory(const opencl::Resource &resource) { return resource.reads || resource.writes; }

bool hardwareCanStore(const opencl::Resource &resource) {
  return resource.writes && !resource.reads && resource.scalar == ir::Scalar::Float &&
         !(resource.memory & (ir::Coherent | ir::Volatile));
}

} // namespace

StageRunner::StageRunner(ContextImpl &context, compiler::LinkedStage stage,
                         opencl::KernelOptions options)
    : context_(context), stage_(std::move(stage)), copies_(interface()),
      optimizes_(options.optimize), target_(options.target), state_{interface().parameters},
      bound_(interface().resources.size()),
      variants_(context, stage_, std::move(options), copies_) {
  state_.bytes.resize(copies_.end);
}

const opencl::Kernel *StageRunner::lastKernel() const {
  return variants_.current() ? &variants_.current()->generated : nullptr;
}

void StageRunner::bind(unsigned resource, Bound bound) {
  if (!needsMemory(interface().resources[resource]))
    return;
  bound_[resource] = std::move(bound);
  state_.aliasClasses.clear();
}

void StageRunner::expect(Outlook outlook, uint32_t offset, std::optional<unsigned> block) {
  if (!block || offset < copies_.ofResource[*block].bytes)
    variants_.expect(outlook, (block ? copies_.ofResource[*block].offset : 0) + offset);
}

// Memory that is only read may overlap freely, so such overlaps do not call for another kernel.
void StageRunner::classifyAliases() {
  const std::vector<opencl::Resource> &resources = interface().resources;
  llvm::IntEqClasses classes(bound_.size());
  for (unsigned later = 0; later < bound_.size(); ++later)
    for (unsigned earlier = 0; earlier < later; ++earlier)
      if ((resources[later].writes || resources[earlier].writes) &&
          bound_[later].footprint.overlaps(bound_[earlier].footprint))
        classes.join(earlier, later);
  for (unsigned resource = 0; resource < bound_.size(); ++resource)
    state_.aliasClasses.push_back(classes.findLeader(resource) + 1);
}

void StageRunner::refreshCopies() {
  for (unsigned index = 0; index < bound_.size(); ++index) {
    const opencl::BlockCopy &copy = copies_.ofResource[index];
    if (copy.bytes == 0)
      continue;
    const opencl::Resource &resource = interface().resources[index];
    const uint32_t start =
        state_.word(resource.descriptor + offsetof(opencl::BufferDescriptor, offset));
    const Storage *storage = bound_[index].storage.get();
    const bool isKnown = storage && start + uint64_t{copy.bytes} <= storage->hostCopy().size() &&
                         llvm::count(state_.aliasClasses, state_.aliasClasses[index]) == 1 &&
                         (resource.kind != opencl::ResourceKind::Vertices || state_.coversViewport);
    write(copy.flag(), uint32_t{isKnown});
    if (isKnown)
      std::memcpy(&state_.bytes[copy.offset], &storage->hostCopy()[start], copy.bytes);
  }
}

ObjectChoice StageRunner::chooseImageObjects() const {
  constexpr unsigned kMostWritten = 8; // what OpenCL guarantees
  ObjectChoice choice;
  unsigned read = 0, written = 0;
  for (unsigned index = 0; index < bound_.size(); ++index) {
    const opencl::Resource &resource = interface().resources[index];
    const bool isBlended = resource.kind == opencl::ResourceKind::Output && state_.usesDrawState;
    if (!bound_[index].canBeObject || isBlended || bound_[index].storage->lastUse.exposed ||
        !(resource.hardwareCanSample || hardwareCanStore(resource)) ||
        llvm::count(state_.aliasClasses, state_.aliasClasses[index]) > 1)
      continue;
    if (!resource.writes && read++ >= context_.device.maxImageArguments)
      continue;
    choice.allowed.push_back(index);
    if (bound_[index].storage->isWorthAnObject(resource.writes) &&
        (!resource.writes || written++ < kMostWritten))
      choice.wanted.push_back(index);
  }
  return choice;
}

ObjectChoice StageRunner::describe(const opencl::LaunchDescriptor &launch) {
  write(0, launch);
  if (!optimizes_)
    return {};
  if (state_.aliasClasses.empty())
    classifyAliases();
  const std::lock_guard lock(context_.mutex);
  refreshCopies();
  return chooseImageObjects();
}

void StageRunner::noteUses(const ObjectChoice &objects, llvm::ArrayRef<unsigned> filtered) const {
  const std::lock_guard lock(context_.mutex);
  for (unsigned index = 0; index < bound_.size() && optimizes_; ++index) {
    using enum Storage::Use;
    const bool filters = llvm::is_contained(filtered, index) ||
                         context_.settings.imageObjects == ImageObjects::Always;
    if (Storage *storage = bound_[index].storage.get())
      storage->noteUse(!llvm::is_contained(objects.allowed, index) ? NeedsBuffer
                       : interface().resources[index].writes       ? Stores
                       : filters                                   ? Filters
                                                                   : Loads);
  }
}

void StageRunner::announce(const opencl::LaunchDescriptor &launch) {
  if (llvm::is_contained(launch.extent, 0))
    return;
  const ObjectChoice objects = describe(launch);
  noteUses(objects,
           objects.allowed.empty() ? std::vector<unsigned>() : variants_.foreseeFiltering(state_));
}

void StageRunner::prepare(const opencl::LaunchDescriptor &launch) {
  if (llvm::is_contained(launch.extent, 0))
    return;
  const ObjectChoice objects = describe(launch);
  noteUses(objects, variants_.choose(state_, objects).generated.filtered);
}

// Queued launches keep reading the old buffer, so new values need no wait.
cl_mem StageRunner::parameterBuffer() {
  if (bufferedParameters_ != extended_) {
    parameterBuffer_ = context_.allocate(extended_.size(), CL_MEM_READ_ONLY, extended_.data());
    bufferedParameters_ = extended_;
  }
  return parameterBuffer_.get();
}

void StageRunner::setArguments(const BuiltKernel &kernel,
                               llvm::SmallVectorImpl<LastUse *> &touched) {
  using opencl::Argument;
  const auto memoryFor = [&](const Argument &argument) {
    if (argument.kind == Argument::ParametersBuffer)
      return parameterBuffer();
    Storage *storage = bound_[argument.resource].storage.get();
    if (!storage)
      return context_.nothing.get();
    touched.push_back(&storage->lastUse);
    const bool writes = interface().resources[argument.resource].writes;
    return argument.kind == Argument::ImageObject ? storage->useAsObject(writes)
                                                  : storage->useAsBuffer(writes);
  };
  cl_uint index = 0;
  for (const Argument &argument : kernel.generated.arguments) {
    const auto set = [&](size_t size, const void *value) {
      cl::check(clSetKernelArg(kernel.kernel.get(), index++, size, value),
                "set a kernel's argument");
    };
    if (argument.kind == Argument::ParametersByValue) {
      set(extended_.size(), extended_.data());
    } else {
      cl_mem memory = memoryFor(argument);
      set(sizeof(cl_mem), &memory);
    }
  }
}

void StageRunner::launch(const opencl::LaunchDescriptor &launch) {
  if (llvm::is_contained(launch.extent, 0))
    return;
  prepare(launch);
  Trial *trial = variants_.advance();
  const BuiltKernel &kernel = trial ? *trial->nextRunner() : *variants_.current();
  const opencl::Launch &shape = kernel.generated.launch;
  std::array<size_t, 3> local = {}, global = {};
  for (unsigned axis = 0; axis < 3; ++axis) {
    local[axis] = shape.localSize[axis];
    global[axis] = llvm::alignTo(
        llvm::divideCeil(uint64_t{launch.extent[axis]}, uint64_t{shape.invocationsPerItem[axis]}) *
            (axis == 0 ? shape.widthFactor : 1),
        local[axis]);
  }
  const auto run =
      command(clEnqueueNDRangeKernel, kernel.kernel.get(), 3, nullptr, global.data(), local.data());
  const auto enqueue = [&](auto... rest) {
    return trial ? trial->time(run, rest...) : run(rest...);
  };
  extended_.assign(parameters().begin(), parameters().end());
  kernel.generated.precomputation.extend(extended_);
  llvm::SmallVector<LastUse *, 16> touched;
  const std::lock_guard lock(context_.mutex);
  setArguments(kernel, touched);
  submit(context_, kMainQueue, touched, "run " + stage_.name, enqueue);
  ++context_.statistics.launches;
}

} // namespace glslcl::runtime
