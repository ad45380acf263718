// Sizes and offsets in the packed layout.
#include "opencl/interface/packed.h"

#include <llvm/Support/MathExtras.h>

namespace glslcl::opencl {

static Span repeated(Span span, uint32_t count) {
  return {llvm::SaturatingMultiply(span.bytes, count),
          llvm::SaturatingMultiply(span.handles, count)};
}

static Span alignedTo(Span span, unsigned alignment) {
  return {llvm::SaturatingAdd(span.bytes, -span.bytes % alignment), span.handles};
}

Span PackedLayout::sizeOf(const ir::Type *type) {
  if (type->isOpaque())
    return {0, 1};
  if (!type->isComposite())
    return {ir::bytesOf(type->scalar()), 0};
  return offsetOf(type, std::max(type->count(), unsigned{type->isUnsizedArray()}));
}

Span PackedLayout::offsetOf(const ir::Type *composite, unsigned index) {
  if (composite->is(ir::Type::Struct))
    return fieldsOf(composite).offsets[index];
  return repeated(sizeOf(composite->element()), index);
}

unsigned PackedLayout::alignmentOf(const ir::Type *type) {
  type = type->withoutArrays();
  if (type->is(ir::Type::Struct))
    return fieldsOf(type).alignment;
  return type->isOpaque() ? 4 : std::min(ir::bytesOf(type->scalar()), widest_);
}

const PackedLayout::Fields &PackedLayout::fieldsOf(const ir::Type *structure) {
  if (auto found = fields_.find(structure); found != fields_.end())
    return found->second;
  Fields fields;
  Span end;
  for (const ir::Field &field : structure->fields()) {
    unsigned alignment = alignmentOf(field.type);
    Span start = fields.offsets.emplace_back(alignedTo(end, alignment)), size = sizeOf(field.type);
    end = {llvm::SaturatingAdd(start.bytes, size.bytes),
           llvm::SaturatingAdd(start.handles, size.handles)};
    fields.alignment = std::max(fields.alignment, alignment);
  }
  fields.offsets.push_back(alignedTo(end, fields.alignment));
  return fields_[structure] = std::move(fields);
}

// A composite without elements is all zeros, which `to` already holds.
static void writeConstant(const ir::Constant &constant, PackedLayout &layout, char *to) {
  const ir::Type *type = constant.type();
  for (unsigned i = 0; type->isScalar() && i < ir::bytesOf(type->scalar()); ++i)
    to[i] = char(constant.bits() >> 8 * i);
  for (unsigned i = 0; i < constant.elements().size(); ++i)
    writeConstant(*constant.elements()[i], layout, to + layout.offsetOf(type, i).bytes);
}

std::string packedBytes(const ir::Constant &constant, PackedLayout &layout) {
  std::string bytes(llvm::alignTo(layout.sizeOf(constant.type()).bytes, 4), 0);
  writeConstant(constant, layout, bytes.data());
  return bytes;
}

void appendWords(const ir::Constant &constant, PackedLayout &layout, std::vector<uint32_t> &words) {
  std::string bytes = packedBytes(constant, layout);
  size_t first = words.size();
  words.resize(first + bytes.size() / 4);
  llvm::copy(bytes, reinterpret_cast<char *>(words.data() + first));
}

} // namespace glslcl::opencl
