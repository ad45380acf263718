#include "glsl/ir/layout.h"

#include <llvm/Support/MathExtras.h>

namespace glslcl::ir {
namespace {

// Sizes saturate at this value, which is far beyond any limit but can be added to without overflow.
constexpr uint64_t kSaturatedSize = uint64_t{1} << 60;

uint64_t cappedProduct(uint64_t a, uint64_t b) {
  return std::min(llvm::SaturatingMultiply(a, b), kSaturatedSize);
}

class LeafCollector {
public:
  std::vector<InterfaceLeaf> leaves;

  void visit(const Type *type, const Decorations &decorations, Interpolation inherited) {
    if (decorations.location >= 0)
      next_ = decorations.location;
    if (decorations.interpolation != Interpolation::Default)
      inherited = decorations.interpolation;
    if (type->isScalarOrVector()) {
      leaves.push_back(
          {path_, type, next_, unsigned(std::max(decorations.component, 0)), inherited});
      next_ += locationCount(type);
      return;
    }
    for (unsigned i = 0; i < type->count(); ++i) {
      path_.push_back(i);
      visit(type->element(i),
            type->is(Type::Struct) ? type->fields()[i].decorations
                                   : Decorations{.component = decorations.component},
            inherited);
      path_.pop_back();
    }
  }

private:
  llvm::SmallVector<unsigned, 4> path_;
  unsigned next_ = 0;
};

} // namespace

Layout::Extent Layout::arrayOf(Extent element, unsigned count) const {
  uint64_t alignment = std::max<uint64_t>(element.alignment, packing_ == Packing::Std140 ? 16 : 1);
  uint64_t stride = llvm::alignTo(element.size, alignment);
  // In the scalar layout, what follows may start in the padding of the last element.
  uint64_t unpadded = packing_ == Packing::Scalar && count != 0 ? stride - element.size : 0;
  return {cappedProduct(stride, count) - unpadded, alignment};
}

Layout::Extent Layout::placeFields(std::vector<uint64_t> *offsets) const {
  Extent whole{0, 1};
  for (unsigned i = 0; i < type_->count(); ++i) {
    const Decorations &given = type_->fields()[i].decorations;
    Extent field = element(i).extent();
    uint64_t start = llvm::alignTo(given.offset >= 0 ? given.offset : whole.size,
                                   std::max<int64_t>(field.alignment, given.align));
    if (offsets)
      offsets->push_back(start);
    whole.size = std::min(std::max(whole.size, start + field.size), kSaturatedSize);
    whole.alignment = std::max(whole.alignment, field.alignment);
  }
  return arrayOf(whole, 1);
}

Layout::Extent Layout::extent() const {
  auto vectorOf = [&](unsigned count) {
    uint64_t bytes = bytesOf(type_->scalar());
    return Extent{bytes * count,
                  packing_ == Packing::Scalar ? bytes : bytes * llvm::PowerOf2Ceil(count)};
  };
  switch (type_->kind()) {
  case Type::Struct:
    return placeFields(nullptr);
  case Type::Array:
    return arrayOf(element().extent(), type_->count());
  case Type::Matrix:
    return rowMajor_ ? arrayOf(vectorOf(type_->count()), type_->rows())
                     : arrayOf(vectorOf(type_->rows()), type_->count());
  default:
    return type_->isOpaque() ? Extent{4, 4} : vectorOf(type_->count());
  }
}

uint64_t Layout::stride() const {
  if (type_->is(Type::Array)) {
    const Extent one = arrayOf(element().extent(), 1);
    return llvm::alignTo(one.size, one.alignment);
  }
  if (type_->is(Type::Matrix) && !rowMajor_)
    return size() / type_->count();
  return componentStride_ ? componentStride_ : bytesOf(type_->scalar());
}

uint64_t Layout::offsetOf(unsigned index) const {
  return type_->is(Type::Struct) ? fieldOffsets()[index] : cappedProduct(stride(), index);
}

std::vector<uint64_t> Layout::fieldOffsets() const {
  std::vector<uint64_t> offsets;
  placeFields(&offsets);
  return offsets;
}

Layout Layout::element(unsigned index) const {
  Layout inner(type_->element(index), packing_, rowMajor_);
  if (type_->is(Type::Struct)) {
    MatrixOrder order = type_->fields()[index].decorations.order;
    if (order != MatrixOrder::Default)
      inner.rowMajor_ = order == MatrixOrder::RowMajor;
  }
  if (type_->is(Type::Matrix) && rowMajor_)
    inner.componentStride_ = size() / type_->rows();
  return inner;
}

uint64_t locationCount(const Type *type) {
  if (!type->isComposite() || type->isVector())
    return type->count() * bytesOf(type->scalar()) > 16 ? 2 : 1;
  if (!type->is(Type::Struct))
    return cappedProduct(locationCount(type->element()), type->count());
  uint64_t total = 0;
  for (const Field &field : type->fields())
    total = std::min(total + locationCount(field.type), kSaturatedSize);
  return total;
}

std::vector<InterfaceLeaf> interfaceLeaves(const Type *type, const Decorations &decorations) {
  LeafCollector collector;
  collector.visit(type, decorations, Interpolation::Default);
  return std::move(collector.leaves);
}

} // namespace glslcl::ir
