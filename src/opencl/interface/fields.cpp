#include "opencl/interface/fields.h"

#include <llvm/ADT/StringExtras.h>

#include <cstddef>

namespace glslcl::opencl {
namespace {

#define FIELD(OWNER, NAME, SCALAR)                                                                 \
  {                                                                                                \
#NAME, offsetof(OWNER##Descriptor, NAME), ir::Scalar::SCALAR,                                  \
        sizeof(OWNER##Descriptor::NAME) / ir::bytesOf(ir::Scalar::SCALAR)                          \
  }
constexpr DescriptorField kLaunchFields[] = {
    FIELD(Launch, extent, Uint),      FIELD(Launch, firstVertex, Uint),
    FIELD(Launch, vertexCount, Uint), FIELD(Launch, instance, Uint),
    FIELD(Launch, topology, Uint),    FIELD(Launch, depthCompare, Uint)};
constexpr DescriptorField kImageFields[] = {
    FIELD(Image, width, Uint),   FIELD(Image, height, Uint),  FIELD(Image, depth, Uint),
    FIELD(Image, samples, Uint), FIELD(Image, format, Uint),  FIELD(Image, levels, Uint),
    FIELD(Image, offset, U64),   FIELD(Image, rowPitch, U64), FIELD(Image, slicePitch, U64)};
constexpr DescriptorField kSamplerFields[] = {
    FIELD(Sampler, magFilter, Uint), FIELD(Sampler, minFilter, Uint),
    FIELD(Sampler, mipFilter, Uint), FIELD(Sampler, wrap, Uint),
    FIELD(Sampler, compare, Uint),   FIELD(Sampler, minLod, Float),
    FIELD(Sampler, maxLod, Float),   FIELD(Sampler, lodBias, Float),
    FIELD(Sampler, border, Uint)};
constexpr DescriptorField kBufferFields[] = {FIELD(Buffer, offset, Uint),
                                             FIELD(Buffer, size, Uint)};
constexpr DescriptorField kAttributeFields[] = {
    FIELD(Attribute, offset, Uint), FIELD(Attribute, size, Uint), FIELD(Attribute, stride, Uint),
    FIELD(Attribute, components, Uint)};
#undef FIELD

constexpr DescriptorType kLaunchType = {"launch", sizeof(LaunchDescriptor), kLaunchFields};
constexpr DescriptorType kImageType = {"image", sizeof(ImageDescriptor), kImageFields};
constexpr DescriptorType kSamplerType = {"sampler", sizeof(SamplerDescriptor), kSamplerFields};
constexpr DescriptorType kBufferType = {"buffer", sizeof(BufferDescriptor), kBufferFields};
constexpr DescriptorType kAttributeType = {"attribute", sizeof(AttributeDescriptor),
                                           kAttributeFields};

const DescriptorType &firstDescriptorOf(ResourceKind kind) {
  switch (kind) {
  case ResourceKind::SamplerState:
    return kSamplerType;
  case ResourceKind::Attribute:
    return kAttributeType;
  case ResourceKind::UniformBlock:
  case ResourceKind::StorageBlock:
  case ResourceKind::Counters:
  case ResourceKind::Vertices:
    return kBufferType;
  default:
    return kImageType;
  }
}

} // namespace

llvm::ArrayRef<DescriptorType> descriptorTypes() {
  static constexpr DescriptorType kTypes[] = {kLaunchType, kImageType, kSamplerType, kBufferType,
                                              kAttributeType};
  return kTypes;
}

std::vector<BlockPart> partsOfBlock(const Interface &interface) {
  std::vector<BlockPart> parts;
  auto addDescriptor = [&](std::string name, uint32_t offset, const DescriptorType &type) {
    parts.push_back({std::move(name), offset, type.bytes, nullptr, &type});
  };
  addDescriptor("launch", 0, kLaunchType);
  for (const Member &uniform : interface.uniforms)
    parts.push_back({uniform.name, uniform.offset,
                     uniform.count * uniform.columns * uniform.rows * ir::bytesOf(uniform.scalar),
                     &uniform});
  for (const Resource &resource : interface.resources) {
    addDescriptor(resource.name, resource.descriptor, firstDescriptorOf(resource.kind));
    if (resource.kind == ResourceKind::Sampler)
      addDescriptor(resource.name + " sampler", resource.descriptor + kImageType.bytes,
                    kSamplerType);
  }
  return parts;
}

std::string asIdentifier(std::string_view name) {
  std::string identifier;
  for (char c : name)
    if (llvm::isAlnum(c) || !identifier.ends_with('_'))
      identifier += llvm::isAlnum(c) ? c : '_';
  if (name.ends_with(']'))
    identifier.pop_back();
  return identifier;
}

} // namespace glslcl::opencl
