// Sizes and offsets in the packed layout.
#include "opencl/interface/packed.h"

#include <llvm/Support/MathExtras.h>

namespace glslcl::opencl {

static Span repeated(Span span, uint32_t count) {
  return {llvm::SaturatingMultiply(span.words, count),
          llvm::SaturatingMultiply(span.handles, count)};
}

Span PackedLayout::sizeOf(const ir::Type *type) {
  if (type->isOpaque())
    return {0, 1};
  if (!type->isComposite())
    return {ir::bytesOf(type->scalar()) == 8 ? 2U : 1U, 0};
  return offsetOf(type, std::max(type->count(), unsigned{type->isUnsizedArray()}));
}

Span PackedLayout::offsetOf(const ir::Type *composite, unsigned index) {
  if (composite->is(ir::Type::Struct))
    return fieldOffsets(composite)[index];
  return repeated(sizeOf(composite->element()), index);
}

llvm::ArrayRef<Span> PackedLayout::fieldOffsets(const ir::Type *structure) {
  if (auto found = fieldOffsets_.find(structure); found != fieldOffsets_.end())
    return found->second;
  std::vector<Span> offsets(1);
  for (const ir::Field &field : structure->fields()) {
    Span size = sizeOf(field.type);
    offsets.push_back({llvm::SaturatingAdd(offsets.back().words, size.words),
                       llvm::SaturatingAdd(offsets.back().handles, size.handles)});
  }
  return fieldOffsets_[structure] = std::move(offsets);
}

void appendWords(const ir::Constant &constant, PackedLayout &layout, std::vector<uint32_t> &words) {
  for (const ir::Constant *element : constant.elements())
    appendWords(*element, layout, words);
  if (!constant.elements().empty())
    return;
  uint64_t bits = constant.bits(); // zero for a composite without elements
  for (uint32_t left = layout.sizeOf(constant.type()).words; left > 0; --left, bits >>= 32)
    words.push_back(uint32_t(bits));
}

std::string packedBytes(const ir::Constant &constant, PackedLayout &layout) {
  std::vector<uint32_t> words;
  appendWords(constant, layout, words);
  return {reinterpret_cast<const char *>(words.data()), 4 * words.size()};
}

} // namespace glslcl::opencl
