// The packed layout, which we use wherever GLSL prescribes none: for uniforms outside blocks,
// shared variables, constant tables and indexed local variables. Scalars follow one another, with
// padding only where a wider scalar follows a narrow one.
#pragma once

#include "glsl/ir/ir.h"

#include <unordered_map>

namespace glslcl::opencl {

// A size or an offset. Handles are counted separately, because in a uniform they take no bytes.
// Both counts saturate instead of overflowing.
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
    std::vector<Span> offsets; // one for each field, followed by the struct's size
    unsigned alignment = 1;
  };
  const Fields &fieldsOf(const ir::Type *structure);
  unsigned alignmentOf(const ir::Type *type);

  unsigned widest_;
  std::unordered_map<const ir::Type *, Fields> fields_;
};

// The bytes of a constant, without its handles and padded to whole words. They also serve as a
// table's key in Interface::placements, because tables' names are not unique.
std::string packedBytes(const ir::Constant &constant, PackedLayout &layout);
// The same, as words.
void appendWords(const ir::Constant &constant, PackedLayout &layout, std::vector<uint32_t> &words);

} // namespace glslcl::opencl
