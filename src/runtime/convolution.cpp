// Builds and launches the kernels of convolutions.
#include "runtime/convolution.h"

#include "opencl/convolution/kernel.h"
#include "opencl/convolution/recognize.h"
#include "runtime/program.h"

namespace glslcl::runtime {

namespace conv = opencl::conv;

struct ConvolutionKernelsImpl {
  struct Entry {
    std::mutex mutex;
    cl::Kernel kernel;
  };

  cl::Kernel build(const std::string &source) {
    Entry &entry = [&]() -> Entry & {
      const std::lock_guard lock(mutex);
      return bySource[source];
    }();
    const std::lock_guard lock(entry.mutex);
    if (!entry.kernel)
      entry.kernel = buildText(Access::impl(context), "convolution", source, conv::Kernel::kName);
    return entry.kernel;
  }

  Context context;
  conv::Machine machine;
  std::mutex mutex;
  std::map<std::string, Entry> bySource;
};

struct ConvolutionImpl {
  // Gives null if the device cannot run it.
  static std::shared_ptr<ConvolutionImpl> make(std::shared_ptr<ConvolutionKernelsImpl> kernels,
                                               conv::Convolution operation) {
    std::optional<conv::Kernel> generated = conv::makeKernel(operation, kernels->machine);
    if (!generated)
      return nullptr;
    return std::make_shared<ConvolutionImpl>(
        ConvolutionImpl{std::move(kernels), std::move(operation), std::move(*generated)});
  }

  std::shared_ptr<ConvolutionKernelsImpl> kernels;
  conv::Convolution operation;
  conv::Kernel generated;
  bool needsAlignedRows = true;
  cl::Kernel kernel;
  cl::Memory data;
  // The last join is kept, since every new plan asks for it again.
  std::weak_ptr<ConvolutionImpl> next;
  std::shared_ptr<ConvolutionImpl> joined;
};

namespace {

conv::Machine machineOf(const ContextImpl &context, std::optional<Target> target) {
  const Device &device = context.device;
  const bool isCpu = device.info.kind == DeviceInfo::Kind::Cpu;
  const Target wanted =
      target.value_or(context.settings.target.value_or(isCpu ? Target::Cpu : Target::Gpu));
  // A CPU that is asked to run a GPU's code imitates them, which is how tests reach that kernel.
  const bool hasTensorCores = device.computeCapability >= 80 || isCpu;
  return {wanted == Target::Cpu && isCpu            ? conv::Method::Vectors
          : wanted == Target::Gpu && hasTensorCores ? conv::Method::TensorCores
                                                    : conv::Method::Tiles,
          device.kernelOptions.vectorWidth, device.localBytes,
          unsigned(std::min(device.maxGroupSize, device.maxGroupShape[0]))};
}

// The words of a uniform block whose members are set by name.
conv::Words wordsOf(const ResourceInfo &block, std::vector<uint8_t> bytes,
                    const std::vector<std::string> &varying) {
  conv::Words words;
  bytes.resize(llvm::alignTo(block.minimumSize, 4));
  for (uint32_t offset = 0; offset < bytes.size(); offset += 4)
    std::memcpy(&words[offset], &bytes[offset], 4);
  for (const std::string &name : varying) {
    const VariableInfo *member = findMember(block, name);
    if (!member)
      continue;
    uint32_t end = bytes.size();
    for (const VariableInfo &other : block.members)
      if (other.offset > member->offset)
        end = std::min<uint32_t>(end, llvm::alignTo(other.offset, 4));
    words.erase(words.lower_bound(member->offset & ~3U), words.lower_bound(end));
  }
  return words;
}

conv::KnownStage knownStage(const ProgramImpl &program, const StageRunner &stage,
                            const PlannedLaunch &planned) {
  conv::KnownStage known = {stage.linked().ir, &stage.interface(),
                            assumedWords(stage, planned.extent, planned.images, planned.varying)};
  for (const auto &[info, slot] : llvm::zip(program.resources, program.slots))
    for (const ResourceUse &use : slot.uses)
      if (info.kind == ResourceInfo::Kind::UniformBlock && use.stage == &stage)
        known.blocks[use.index] = wordsOf(info, slot.ownBytes, planned.varying);
  return known;
}

} // namespace

ConvolutionKernels::ConvolutionKernels(const Context &context, std::optional<Target> target)
    : impl_(new ConvolutionKernelsImpl{context, machineOf(Access::impl(context), target)}) {}

void Convolution::find(Search &search, const ConvolutionKernels &kernels, const Program &handle,
                       const PlannedLaunch &planned) {
  ProgramImpl &program = Access::impl(handle);
  if (search.isHopeless || !program.reports.empty() ||
      !Access::impl(kernels.impl_->context).device.hasLongs) // the tuned kernels address with them
    return;
  const std::lock_guard lock(program.mutex);
  const StageRunner &stage = program.stages.back();
  Search now = {.launch = {knownStage(program, stage, planned), {}, planned.vertices}};
  if (program.stages.size() > 1)
    now.launch.vertexShader = knownStage(program, program.stages.front(), planned);
  for (const ImageLabel &label : planned.labels)
    now.ids.push_back(label.id);
  if (now.launch == search.launch && now.ids == search.ids)
    return;
  conv::Recognition recognition = conv::recognize(now.launch);
  now.isHopeless = recognition.isHopeless;
  if (recognition.convolution) {
    for (conv::Image &image : recognition.convolution->images) {
      const auto bound = std::ranges::find(planned.images, image.name, &PlannedImage::name);
      const ImageLabel &label = planned.labels.at(bound - planned.images.begin());
      image.id = label.id;
      image.name = label.name;
    }
    if (!conv::verify(*recognition.convolution)) // two bindings may turn out to be one image
      if (auto impl = ConvolutionImpl::make(kernels.impl_, std::move(*recognition.convolution)))
        now.found = Convolution(std::move(impl));
  } else if (!recognition.isHopeless) {
    program.context->log(LogLevel::Debug, stage.linked().name,
                         " is no convolution: ", recognition.whyNot);
  }
  search = std::move(now);
}

std::optional<Convolution> Convolution::joinedWith(const Convolution &next) const {
  ConvolutionImpl &it = *impl_;
  if (std::exchange(it.next, next.impl_).lock() != next.impl_) {
    std::optional<conv::Convolution> both = conv::join(it.operation, next.impl_->operation);
    it.joined = both ? ConvolutionImpl::make(it.kernels, std::move(*both)) : nullptr;
  }
  return it.joined && it.joined->generated.method == it.generated.method
             ? std::optional(Convolution(it.joined))
             : std::nullopt;
}

bool Convolution::operator==(const Convolution &other) const {
  return impl_ == other.impl_ || impl_->operation == other.impl_->operation;
}

std::vector<std::pair<size_t, bool>> Convolution::images() const {
  std::vector<std::pair<size_t, bool>> result;
  for (const conv::Image &image : impl_->operation.images)
    result.emplace_back(image.id, impl_->operation.writes(result.size()));
  return result;
}

bool Convolution::fillsItsImages() const { return impl_->operation.fillsItsImages(); }
bool Convolution::magnifiesItsInputs() const { return impl_->operation.magnifiesItsInputs(); }
std::string Convolution::text() const { return conv::print(impl_->operation, false); }

std::string Convolution::summary() const {
  return concat(conv::summaryOf(impl_->operation), ", ", conv::nameOf(impl_->generated.method));
}

void Convolution::announce(const std::vector<Image> &images) {
  for (const Image &image : images) {
    Storage &storage = *Access::impl(image).storage;
    const std::lock_guard lock(storage.context().mutex);
    storage.noteUse(Storage::Use::NeedsBuffer);
  }
}

void Convolution::prepare(const std::vector<Image> &images) const {
  ConvolutionImpl &it = *impl_;
  const auto isMisaligned = [](const Image &image) {
    return (Access::impl(image).offset | Access::impl(image).rowPitch) % 16 != 0;
  };
  if (it.needsAlignedRows && llvm::any_of(images, isMisaligned)) { // a host's own memory may be
    conv::Machine machine = it.kernels->machine;
    machine.hasAlignedRows = it.needsAlignedRows = false;
    it.generated = conv::makeKernel(it.operation, machine).value();
    it.kernel = {};
  }
  if (it.kernel)
    return;
  it.data = Access::impl(it.kernels->context)
                .allocate(4 * it.generated.data.size(), CL_MEM_READ_ONLY, it.generated.data.data());
  it.kernel = it.kernels->build(it.generated.source);
}

void Convolution::launch(const std::vector<Image> &images) const {
  announce(images);
  prepare(images);
  const ConvolutionImpl &it = *impl_;
  const conv::Kernel &kernel = it.generated;
  ContextImpl &context = Access::impl(it.kernels->context);
  struct {
    conv::Pair size;
    std::array<conv::ImageArgument, conv::kMaxImages> images;
  } layout = {it.operation.size};
  std::vector<cl_mem> buffers(1 + kernel.imageCount, context.nothing.get());
  buffers[0] = it.data.get();
  llvm::SmallVector<LastUse *, 16> touched;
  const std::lock_guard lock(context.mutex);
  for (unsigned index = 0; index < images.size(); ++index) {
    const ImageImpl &image = Access::impl(images[index]);
    if (&image.storage->context() != &context)
      misuse("the image '", it.operation.images[index].name, "' belongs to another context");
    if (image.rowPitch > UINT32_MAX)
      fail(Error::Kind::Unsupported, "a network cannot use an image whose rows lie 4 GiB apart");
    layout.images[index] = {image.offset, uint32_t(image.rowPitch),
                            it.operation.images[index].size};
    buffers[1 + index] = image.storage->useAsBuffer(it.operation.writes(index));
    touched.push_back(&image.storage->lastUse);
  }
  cl_uint argument = 0;
  const auto set = [&](size_t size, const void *value) {
    cl::check(clSetKernelArg(it.kernel.get(), argument++, size, value), "set a kernel's argument");
  };
  set(sizeof layout.size + kernel.imageCount * sizeof layout.images[0], &layout);
  for (const cl_mem &buffer : buffers)
    set(sizeof(cl_mem), &buffer);
  if (kernel.scratchBytes)
    set(kernel.scratchBytes, nullptr);
  const size_t local[] = {kernel.groupSize, 1};
  const size_t global[] = {llvm::divideCeil(layout.size[0], kernel.tile[0]) * kernel.groupSize,
                           llvm::divideCeil(layout.size[1], kernel.tile[1])};
  submit(context, kMainQueue, touched, "run a convolution",
         command(clEnqueueNDRangeKernel, it.kernel.get(), 2, nullptr, global, local));
  ++context.statistics.launches;
}

} // namespace glslcl::runtime
