// Names the uniforms and descriptor fields in a parameter block, so that generated code that people
// read can refer to them by name.
#pragma once

#include "opencl/interface/interface.h"

namespace glslcl::opencl {

struct DescriptorField {
  const char *name;
  uint32_t offset;
  ir::Scalar scalar;
  unsigned count;
};

struct DescriptorType {
  const char *name;
  uint32_t bytes;
  llvm::ArrayRef<DescriptorField> fields;
};
// The launch, image, sampler, buffer and attribute descriptors.
llvm::ArrayRef<DescriptorType> descriptorTypes();

// A uniform or a descriptor.
struct BlockPart {
  std::string name;
  uint32_t offset, bytes;
  const Member *uniform = nullptr;
  const DescriptorType *descriptor = nullptr;
};
// Lists the parts in the order of their offsets. They hold pointers into `interface`.
std::vector<BlockPart> partsOfBlock(const Interface &interface);

// Reduces a name to letters, digits and single underscores: "lights[1].colour" gives
// "lights_1_colour".
std::string asIdentifier(std::string_view name);

} // namespace glslcl::opencl
