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

} // namespace

ConvolutionKernels::ConvolutionKernels(const Context &context, std::optional<Target> target)
    : impl_(new ConvolutionKernelsImpl{context, machineOf(Access::impl(context), target)}) {}

void Convolution::find(Search &search, const ConvolutionKernels &kernels, const Program &handle,
                       std::array<uint32_t, 2> extent, const std::vector<PlannedImage> &images,
                       const std::vector<ImageLabel> &labels,
                       const std::vector<std::string> &varying) {
  ProgramImpl &program = Access::impl(handle);
  if (search.isHopeless || handle.hasVertexShader() || !program.reports.empty())
    return;
  const std::lock_guard lock(program.mutex);
  Search now = {.words = assumedWords(handle, extent, images, varying)};
  for (const ImageLabel &label : labels)
    now.ids.push_back(label.id);
  if (now.words == search.words && now.ids == search.ids)
    return;
  const compiler::LinkedStage &stage = program.stages.back().linked();
  conv::Recognition recognition = conv::recognize(stage.ir, stage.interface, now.words);
  now.isHopeless = recognition.isHopeless;
  if (recognition.convolution) {
    for (conv::Image &image : recognition.convolution->images) {
      const ImageLabel &label =
          labels[std::ranges::find(images, image.name, &PlannedImage::name) - images.begin()];
      image.id = label.id;
      image.name = label.name;
    }
    if (!conv::verify(*recognition.convolution)) // two bindings may turn out to be one image
      if (auto impl = ConvolutionImpl::make(kernels.impl_, std::move(*recognition.convolution)))
        now.found = Convolution(std::move(impl));
  } else if (!recognition.isHopeless) {
    program.context->log(LogLevel::Debug, stage.name, " is no convolution: ", recognition.whyNot);
  }
  search = std::move(now);
}

std::optional<Convolution> Convolution::joinedWith(const Convolution &next) const {
  std::optional<conv::Convolution> both = conv::join(impl_->operation, next.impl_->operation);
  const auto impl = both ? ConvolutionImpl::make(impl_->kernels, std::move(*both)) : nullptr;
  return impl && impl->generated.method == impl_->generated.method
             ? std::optional(Convolution(impl))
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
std::string Convolution::text() const { return conv::print(impl_->operation, false); }

std::string Convolution::summary() const {
  return concat(conv::summaryOf(impl_->operation), ", ", conv::nameOf(impl_->generated.method));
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
    image.storage->noteUse(Storage::Use::NeedsBuffer);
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
