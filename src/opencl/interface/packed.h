// The layout that is ours to choose: 32-bit words without padding. Loose uniforms, shared
// variables, tables and indexed locals have it.
#pragma once

#include "glsl/ir/ir.h"

#include <unordered_map>

namespace glslcl::opencl {

// Handles are counted apart, since among uniforms they take no room. Both counts saturate.
struct Span {
  uint32_t words = 0, handles = 0;
  uint64_t total() const { return uint64_t{words} + handles; }
};

class PackedLayout {
public:
  Span sizeOf(const ir::Type *type);
  Span offsetOf(const ir::Type *composite, unsigned index);

private:
  llvm::ArrayRef<Span> fieldOffsets(const ir::Type *structure); // and then its size

  std::unordered_map<const ir::Type *, std::vector<Span>> fieldOffsets_;
};

// The words of a constant, without its handles.
void appendWords(const ir::Constant &constant, PackedLayout &layout, std::vector<uint32_t> &words);
// Their bytes. Tables' names are not unique, so these name a table in Interface::placements.
std::string packedBytes(const ir::Constant &constant, PackedLayout &layout);

} // namespace glslcl::opencl
