// The layout that is ours to choose. Loose uniforms, shared variables, tables and indexed locals
// have it. Scalars follow one another, and only a narrow one can leave a gap before a wider one.
#pragma once

#include "glsl/ir/ir.h"

#include <unordered_map>

namespace glslcl::opencl {

// Handles are counted apart, since among uniforms they take no room. Both counts saturate.
struct Span {
  uint32_t bytes = 0, handles = 0;
  uint64_t totalBytes() const { return bytes + uint64_t{4} * handles; }
  uint64_t totalWords() const { return (totalBytes() + 3) / 4; }
};

class PackedLayout {
public:
  // No scalar is aligned beyond `widest` bytes. With 4, a 64-bit one is a pair of words.
  explicit PackedLayout(unsigned widest = 4) : widest_(widest) {}

  unsigned widest() const { return widest_; }
  Span sizeOf(const ir::Type *type);
  Span offsetOf(const ir::Type *composite, unsigned index);

private:
  struct Fields {
    std::vector<Span> offsets; // and then the struct's size
    unsigned alignment = 1;
  };
  const Fields &fieldsOf(const ir::Type *structure);
  unsigned alignmentOf(const ir::Type *type);

  unsigned widest_;
  std::unordered_map<const ir::Type *, Fields> fields_;
};

// The bytes of a constant without its handles, filled up to whole words. Tables' names are not
// unique, so these name a table in Interface::placements.
std::string packedBytes(const ir::Constant &constant, PackedLayout &layout);
// The same, as words.
void appendWords(const ir::Constant &constant, PackedLayout &layout, std::vector<uint32_t> &words);

} // namespace glslcl::opencl
