// Decides when a Storage is worth having as an image object, and converts between its two forms.
#include "runtime/storage.h"

namespace glslcl::runtime {
namespace {

// A conversion costs about as much as the texture unit saves in this many launches.
constexpr unsigned kLaunchesPerConversion = 4;

std::optional<cl_image_format> objectLayout(const ir::Format &format) {
  using enum ir::Encoding;
  struct Row {
    ir::Encoding encoding;
    unsigned bits;
    cl_channel_type type;
  };
  static constexpr Row kTypes[] = {
      {Unorm, 8, CL_UNORM_INT8},   {Unorm, 16, CL_UNORM_INT16},   {Snorm, 8, CL_SNORM_INT8},
      {Snorm, 16, CL_SNORM_INT16}, {Float, 16, CL_HALF_FLOAT},    {Float, 32, CL_FLOAT},
      {Int, 8, CL_SIGNED_INT8},    {Int, 16, CL_SIGNED_INT16},    {Int, 32, CL_SIGNED_INT32},
      {Uint, 8, CL_UNSIGNED_INT8}, {Uint, 16, CL_UNSIGNED_INT16}, {Uint, 32, CL_UNSIGNED_INT32}};
  static constexpr cl_channel_order kOrders[] = {CL_R, CL_RG, CL_RGB, CL_RGBA};
  if (format.name == "bgra8")
    return cl_image_format{CL_BGRA, CL_UNORM_INT8};
  if (format.colorFlags) // OpenCL 1.2 lacks the others, or drivers do
    return std::nullopt;
  for (const Row &row : kTypes)
    if (row.encoding == format.encoding && row.bits == format.bits[0])
      return cl_image_format{kOrders[format.channels() - 1], row.type};
  return std::nullopt;
}

} // namespace

void Storage::offerObject(const ImageInfo &info, const Region &texels) {
  const Device &device = context_->device;
  const std::optional<cl_image_format> layout = objectLayout(Access::format(info.format));
  if (!layout || info.type != ImageType::D2 || info.levels != 1 ||
      info.width > device.maxImageWidth || info.height > device.maxImageHeight)
    return;
  for (const cl_image_format &supported : context_->objectFormats)
    if (supported.image_channel_order == layout->image_channel_order &&
        supported.image_channel_data_type == layout->image_channel_data_type)
      shape_ = {info.format, *layout, {info.width, info.height, 1}, texels};
}

// Loads of single texels are fastest from a buffer, and filtered reads are fastest through the
// texture unit.
bool Storage::isWorthAnObject(bool writes) const {
  const bool isWrittenAsObject =
      hasUse(Use::Filters) && hasUse(Use::Stores) && !hasUse(Use::NeedsBuffer);
  if (writes || isWrittenAsObject)
    return isWrittenAsObject;
  return (hasUse(Use::Filters) || !hasUse(Use::Loads)) &&
         (objectIsCurrent_ || expectSampling_ || bufferReads_ >= kLaunchesPerConversion);
}

cl_mem Storage::useAsObject(bool writes) {
  if (!object_) {
    const cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, shape_->size[0], shape_->size[1]};
    object_ = cl::Memory::create("allocate an image object", clCreateImage, context_->context.get(),
                                 CL_MEM_READ_WRITE, &shape_->layout, &description, nullptr);
  }
  if (!objectIsCurrent_)
    convert(true);
  if (writes) {
    bufferIsCurrent_ = false;
    hostCopy_.clear();
  }
  return object_.get();
}

cl_mem Storage::useAsBuffer(bool writes) {
  needBuffer();
  onlySampled_ = expectSampling_ = false;
  bufferReads_ = std::min(bufferReads_ + 1, kLaunchesPerConversion);
  if (writes)
    bufferWritten();
  return buffer_.get();
}

void Storage::needBuffer() {
  if (!bufferIsCurrent_)
    convert(false);
}

// Requires that the buffer was up to date, or that all of it is being replaced.
void Storage::bufferWritten() {
  hostCopy_.clear();
  bufferIsCurrent_ = true;
  objectIsCurrent_ = expectSampling_ = false;
  bufferReads_ = 0;
}

// OpenCL copies only tightly packed rows to and from an image object, so padded rows need an extra
// copy.
void Storage::convert(bool toObject) {
  constexpr std::string_view kAction = "convert an image";
  const Region &texels = shape_->texels;
  const std::array<size_t, 3> origin = {}, rows = {texels.rowBytes, texels.rows, 1};
  const cl::Memory packed = texels.isContiguous() ? buffer_ : context_->allocate(texels.bytes());
  const auto repack = [&](cl_mem from, size_t fromPitch, cl_mem to, size_t toPitch) {
    if (from != to)
      run(kMainQueue, kAction,
          command(clEnqueueCopyBufferRect, from, to, origin.data(), origin.data(), rows.data(),
                  fromPitch, 0, toPitch, 0));
  };
  if (toObject) {
    repack(buffer_.get(), texels.rowPitch, packed.get(), texels.rowBytes);
    run(kMainQueue, kAction,
        command(clEnqueueCopyBufferToImage, packed.get(), object_.get(), 0, origin.data(),
                shape_->size.data()));
  } else {
    run(kMainQueue, kAction,
        command(clEnqueueCopyImageToBuffer, object_.get(), packed.get(), origin.data(),
                shape_->size.data(), 0));
    repack(packed.get(), texels.rowBytes, buffer_.get(), texels.rowPitch);
  }
  bufferIsCurrent_ = objectIsCurrent_ = true;
  ++context_->statistics.conversions;
}

} // namespace glslcl::runtime
