// Checks bindings and writes their descriptors into the parameter blocks.
#include "runtime/program.h"

#include "opencl/interface/draw.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace glslcl {

using namespace runtime;

namespace {

using Kind = ResourceInfo::Kind;

std::string_view wanted(Kind kind) {
  static constexpr std::string_view kWanted[] = {
      "an image",      "an image", "an image",
      "sampler state", "a buffer", "a buffer",
      "a buffer",      "an image", "a buffer with an attribute layout"};
  return kWanted[static_cast<size_t>(kind)];
}

llvm::ArrayRef<unsigned> resourcesNamed(const ProgramImpl &program, std::string_view name) {
  const auto found = program.resourceIndices.find(name);
  if (found == program.resourceIndices.end())
    misuse("the program has nothing to bind named '", name, "'", alternatives(program.resources));
  return found->second;
}

// Finds the named resource that accepts the same kind of binding as `kind`, and keeps the program
// locked.
struct BindingTarget {
  BindingTarget(const Program &handle, std::string_view name, Kind kind)
      : program(Access::impl(handle)), lock(program.mutex) {
    for (const unsigned index : resourcesNamed(program, name)) {
      info = &program.resources[index];
      slot = &program.slots[index];
      if (wanted(info->kind) == wanted(kind))
        return;
    }
    refuse(wanted(info->kind), wanted(kind));
  }

  [[noreturn]] void refuse(std::string_view needed, std::string_view given) const {
    misuse(describe(*info), " needs ", needed, ", but got ", given);
  }

  void requireContext(const Storage &storage) const {
    if (&storage.context() != program.context.get())
      refuse("memory of the program's own context", "that of another");
  }

  // Descriptors count a buffer's bytes in 32 bits.
  void requireAddressable(const BufferImpl &buffer) const {
    requireContext(*buffer.storage);
    if (buffer.offset + buffer.size > UINT32_MAX)
      refuse("a range within a buffer's first 4 GiB",
             concat("one that ends at byte ", buffer.offset + buffer.size));
  }

  ProgramImpl &program;
  std::lock_guard<std::mutex> lock;
  const ResourceInfo *info = nullptr;
  ResourceSlot *slot = nullptr;
};

void checkImage(const BindingTarget &target, const ImageInfo &image) {
  const ResourceInfo &info = *target.info;
  if (image.type != info.imageType && !(info.kind == Kind::Output && image.type == ImageType::Rect))
    target.refuse(concat("a ", typeName(info.imageType), " image"), describe(image));
  if (info.format && info.format != image.format)
    target.refuse(concat("the format ", info.format->name()), describe(image));
  if (info.scalar != image.format.scalar())
    target.refuse(concat("a format that holds ", scalarName(info.scalar), " values"),
                  describe(image));
}

uint32_t borderBits(double value, ScalarType scalar) {
  if (scalar == ScalarType::Float)
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  return !std::isnan(value) ? static_cast<int64_t>(std::clamp<double>(value, INT32_MIN, UINT32_MAX))
                            : 0;
}

// An OpenCL sampler has one filter and one wrap mode, and its border is zero.
bool suitsImageObject(const opencl::SamplerDescriptor &sampler) {
  return sampler.minFilter == sampler.magFilter && sampler.wrap[0] == sampler.wrap[1] &&
         (sampler.wrap[0] <= opencl::Wrap::Mirror ||
          (sampler.wrap[0] == opencl::Wrap::Border && sampler.border == std::array<uint32_t, 4>{}));
}

uint32_t attributeBits(const BindingTarget &target, const AttributeLayout &layout) {
  using enum ScalarType;
  constexpr uint32_t kMostDivisor = UINT32_MAX >> opencl::kDivisorShift;
  if (layout.divisor > kMostDivisor)
    target.refuse(concat("a divisor of at most ", kMostDivisor), concat(layout.divisor));
  const uint32_t bits = layout.components | layout.divisor << opencl::kDivisorShift;
  const auto own =
      static_cast<ScalarType>(ir::promoted(static_cast<ir::Scalar>(target.info->scalar)));
  const auto given = checked<ScalarType>(layout.scalar.value_or(own), Half, "scalar type");
  const bool isSigned = given == Int8 || given == Int16 || given == Int;
  const bool isInteger = isSigned || given == Uint8 || given == Uint16 || given == Uint;
  if (layout.normalized && (!isInteger || own != Float))
    misuse("only integers of up to 32 bits can be normalised, and only for an input of floats; ",
           describe(*target.info), " got ", scalarName(given), " values");
  if (given == own)
    return bits;
  if (own == Float ? !isInteger && given != Half : !isInteger || (own != Int && own != Uint))
    target.refuse(concat("values that convert to ", scalarName(own)), scalarName(given));
  return bits | ir::bytesOf(static_cast<ir::Scalar>(given)) << opencl::kScalarBytesShift |
         isSigned * opencl::kIsSigned | layout.normalized * opencl::kIsNormalized |
         (given == Half) * opencl::kIsHalf;
}

template <class Descriptor>
void writeDescriptor(const ResourceUses &uses, const Descriptor &descriptor, uint32_t offset = 0) {
  for (const ResourceUse &use : uses)
    use.stage->write(use.resource().descriptor + offset, descriptor);
}

void bindMemory(const ResourceUses &uses, const Bound &bound) {
  for (const ResourceUse &use : uses)
    use.stage->bind(use.index, bound);
}

Bound memoryOf(const BufferImpl &buffer) {
  return {buffer.storage, buffer.storage->footprint(buffer.offset, buffer.size)};
}

} // namespace

opencl::SamplerDescriptor runtime::samplerDescriptor(Sampler sampler, ScalarType scalar) {
  if (scalar != ScalarType::Float) { // integers cannot be filtered
    sampler.magFilter = sampler.minFilter = Filter::Nearest;
    sampler.mipFilter = std::min(sampler.mipFilter, MipFilter::Nearest);
  }
  opencl::SamplerDescriptor descriptor = {
      .magFilter = checked<opencl::Filter>(sampler.magFilter, Filter::Linear, "filter"),
      .minFilter = checked<opencl::Filter>(sampler.minFilter, Filter::Linear, "filter"),
      .mipFilter =
          checked<opencl::MipFilter>(sampler.mipFilter, MipFilter::Linear, "mipmap filter"),
      .compare = checked<opencl::Compare>(sampler.compare, Compare::Always, "comparison"),
      .minLod = sampler.minLod,
      .maxLod = sampler.maxLod,
      .lodBias = sampler.lodBias};
  for (unsigned axis = 0; axis < 3; ++axis)
    descriptor.wrap[axis] =
        checked<opencl::Wrap>(sampler.wrap[axis], Wrap::MirrorOnce, "wrap mode");
  for (unsigned channel = 0; channel < 4; ++channel)
    descriptor.border[channel] = borderBits(sampler.border[channel], scalar);
  return descriptor;
}

std::string runtime::describe(const ResourceInfo &resource) {
  static constexpr std::string_view kNouns[] = {"image",          "sampler",       "texture",
                                                "sampler",        "uniform block", "storage block",
                                                "counter buffer", "output",        "attribute"};
  const bool isBlock = resource.kind >= Kind::UniformBlock && resource.kind <= Kind::Counters;
  return concat("the ", kNouns[static_cast<size_t>(resource.kind)], " '", resource.name, "'",
                isBlock ? "" : concat(" (", resource.type, ")"));
}

void runtime::writeImage(const ResourceUses &uses, const ImageImpl *image,
                         bool samplerSuitsObject) {
  if (!image) {
    writeDescriptor(uses, opencl::ImageDescriptor{});
    return bindMemory(uses, {});
  }
  const ImageInfo &info = image->info;
  writeDescriptor(uses, opencl::ImageDescriptor{info.width, info.height, info.depth, info.samples,
                                                Access::format(info.format).code(), info.levels,
                                                image->offset, image->rowPitch, image->slicePitch});
  bindMemory(uses,
             {image->storage, image->storage->footprint(image->offset, image->span()),
              samplerSuitsObject && !image->isPart && image->storage->canBeObject(info.format)});
}

void runtime::writeBuffer(const ResourceUses &uses, const BufferImpl &buffer) {
  writeDescriptor(uses, opencl::BufferDescriptor{static_cast<uint32_t>(buffer.offset),
                                                 static_cast<uint32_t>(buffer.size)});
  bindMemory(uses, memoryOf(buffer));
}

void Program::bind(std::string_view name, const Image &image, const Sampler &sampler) const {
  const BindingTarget target(*this, name, Kind::Image);
  ImageImpl view = Access::impl(image);
  target.requireContext(*view.storage);
  checkImage(target, view.info);
  bool suitsObject = false;
  if (target.info->kind == Kind::Sampler) {
    const opencl::SamplerDescriptor state = samplerDescriptor(sampler, target.info->scalar);
    writeDescriptor(target.slot->uses, state, sizeof(opencl::ImageDescriptor));
    suitsObject = suitsImageObject(state);
  } else if (target.info->kind != Kind::Texture) {
    view.info.levels = 1;
    suitsObject = true;
  }
  writeImage(target.slot->uses, &view, suitsObject);
  target.slot->isBound = true;
  target.slot->image = view.info;
}

void Program::bind(std::string_view name, const Sampler &sampler) const {
  const BindingTarget target(*this, name, Kind::SamplerState);
  writeDescriptor(target.slot->uses, samplerDescriptor(sampler, ScalarType::Float));
  target.slot->isBound = true;
}

void Program::bind(std::string_view name, const Buffer &buffer) const {
  const BindingTarget target(*this, name, Kind::StorageBlock);
  const BufferImpl &range = Access::impl(buffer);
  target.requireAddressable(range);
  if (range.size < target.info->minimumSize)
    target.refuse(concat("at least ", target.info->minimumSize, " bytes"), concat(range.size));
  if (range.offset % 16 != 0)
    target.refuse("an offset that is a multiple of 16", concat(range.offset));
  writeBuffer(target.slot->uses, range);
  target.slot->ownBytes.clear();
  target.slot->isBound = true;
}

void Program::bind(std::string_view name, const Buffer &buffer,
                   const AttributeLayout &layout) const {
  const BindingTarget target(*this, name, Kind::Attribute);
  const BufferImpl &range = Access::impl(buffer);
  target.requireAddressable(range);
  if (layout.components < 1 || layout.components > 4)
    target.refuse("1 to 4 components", concat(layout.components));
  if (layout.offset > range.size)
    target.refuse(concat("an offset within its ", range.size, " bytes"), concat(layout.offset));
  const uint32_t offset = range.offset + layout.offset, size = range.size - layout.offset;
  const uint32_t bits = attributeBits(target, layout);
  const uint32_t converted = bits >> opencl::kScalarBytesShift & 7,
                 unit = converted ? converted : 4;
  if ((offset | layout.stride) % unit != 0)
    target.refuse(concat("an offset and a stride that are multiples of ", unit),
                  concat(offset, " and ", layout.stride));
  // As in OpenGL, a vertex array feeds every input at its location, except an input that has been
  // given an array of its own.
  for (auto [info, slot] : llvm::zip(target.program.resources, target.program.slots)) {
    if (&slot != target.slot &&
        (info.kind != Kind::Attribute || info.binding != target.info->binding || slot.isBound))
      continue;
    writeDescriptor(slot.uses, opencl::AttributeDescriptor{offset, size, layout.stride, bits});
    bindMemory(slot.uses, memoryOf(range));
  }
  target.slot->isBound = true;
}

void Program::bindNothing(std::string_view name) const {
  ProgramImpl &program = Access::impl(*this);
  const std::lock_guard lock(program.mutex);
  for (const unsigned index : resourcesNamed(program, name)) {
    ResourceSlot &slot = program.slots[index];
    const std::string_view takes = wanted(program.resources[index].kind);
    if (takes == wanted(Kind::Image))
      writeDescriptor(slot.uses, opencl::ImageDescriptor{});
    else if (takes == wanted(Kind::StorageBlock))
      writeDescriptor(slot.uses, opencl::BufferDescriptor{});
    else if (takes == wanted(Kind::Attribute))
      writeDescriptor(slot.uses, opencl::AttributeDescriptor{});
    bindMemory(slot.uses, {});
    // An attribute stays unbound, so that another attribute's array at its location may feed it
    // later.
    slot.isBound = takes != wanted(Kind::Attribute);
    slot.image.reset();
    slot.ownBytes.clear();
  }
}

} // namespace glslcl
