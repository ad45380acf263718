// Addresses, loads and stores of the values in raw memory.
#include "opencl/lower/place.h"

#include "opencl/interface/origins.h"
#include "opencl/lower/parameters.h"

namespace glslcl::opencl {

constexpr uint64_t kMostUnrolledScalars = 64;

Expr clampedIndex(Code &code, Value *index, unsigned count) {
  Expr number = code(index).as(Scalar::Uint);
  if (ir::Inst *earlier = ir::match(number, Op::Min))
    if (ir::constantInt(earlier->operand(1)).value_or(count) < count)
      return number;
  return count > 1 ? min(number, count - 1) : code.u32(0);
}

uint32_t BlockOffsets::ofField(const ir::Layout &structure, unsigned field) {
  std::vector<uint64_t> &offsets = known_[{structure.type(), structure.isRowMajor()}];
  if (offsets.empty())
    offsets = structure.fieldOffsets();
  return offsets[field];
}

uint32_t BlockOffsets::strideOf(const ir::Layout &layout) {
  if (layout.type()->isBasic())
    return layout.stride();
  std::vector<uint64_t> &stride = known_[{layout.type(), layout.isRowMajor()}];
  if (stride.empty())
    stride = {layout.stride()};
  return stride[0];
}

Place::Place(Code &code, const Type *type, Value *memory)
    : code_(&code), type_(type), memory_(memory), row_(code.u32(0)), inBounds_(code.truth(true)) {}

Place Place::inWords(Code &code, PackedLayout &packed, const Type *type, Value *memory,
                     bool componentMajor, uint32_t firstWord) {
  Place place(code, type, memory);
  place.word_.constant = firstWord;
  place.packed_ = &packed;
  if (const Type *inner = type->withoutArrays(); componentMajor && inner->isVector())
    place.planeWords_ = packed.sizeOf(type).words / inner->count();
  return place;
}

Place Place::ofUniform(Code &code, PackedLayout &packed, const ir::Global &uniform,
                       const Lowering &lowering) {
  Place place = inWords(code, packed, uniform.valueType(), lowering.memories.parameters);
  auto [word, resource] = lowering.interface.placementOf(uniform);
  bool isCounter = uniform.valueType()->withoutArrays()->is(Type::AtomicCounter);
  place.lowering_ = &lowering;
  place.word_.constant = word;
  place.handle_.constant = isCounter ? (resource << kCounterWordBits) + word : resource;
  return place;
}

Place Place::inBlock(Code &code, BlockOffsets &offsets, const ir::Global &block, unsigned resource,
                     const Lowering &lowering) {
  Place place(code, block.valueType()->withoutArrays(), lowering.memories.resources[resource]);
  place.row_ =
      Descriptor::ofResource(code, lowering, resource).read(offsetof(BufferDescriptor, offset));
  place.flags_ = accessFlags(block.decorations.memory);
  place.layout_ = blockLayout(block);
  place.offsets_ = &offsets;
  place.resource_ = resource;
  place.lowering_ = &lowering;
  return place;
}

void Place::advance(Offset &offset, Value *index, uint32_t stride) const {
  if (std::optional<int64_t> known = ir::constantInt(index)) {
    offset.constant += uint32_t(*known) * stride;
  } else if (stride != 0) {
    Expr step = code_->times(index, code_->u32(stride));
    offset.variable = offset.variable ? code_->plus(offset.variable, step) : step;
  }
}

Expr Place::sum(Offset offset, uint32_t more) const {
  Expr constant = code_->u32(offset.constant + more);
  return offset.variable ? code_->plus(offset.variable, constant) : constant;
}

Place Place::part(Value *index) const {
  if (layout_)
    return blockPart(index);
  Place part = *this;
  Span step;
  if (type_->is(Type::Struct)) {
    unsigned field = ir::constantInt(index).value_or(0);
    part.type_ = type_->element(field);
    step = packed_->offsetOf(type_, field);
    index = code_->u32(1);
  } else {
    part.type_ = type_->element();
    step = packed_->sizeOf(part.type_);
    index = clampedIndex(*code_, index, type_->count());
  }
  if (planeWords_)
    step.words = type_->isVector() ? planeWords_ : step.words / type_->withoutArrays()->count();
  // A uniform's handles are numbered; elsewhere they are stored.
  advance(part.word_, index, lowering_ ? step.words : step.total());
  advance(part.handle_, index, lowering_ ? step.handles : 0);
  return part;
}

Place Place::blockPart(Value *index) const {
  Place part = *this;
  const ir::Layout &layout = *layout_;
  if (type_->is(Type::Struct)) {
    unsigned field = ir::constantInt(index).value_or(0);
    part.layout_ = layout.element(field);
    part.word_.constant += offsets_->ofField(layout, field) / 4;
    part.flags_ |= accessFlags(type_->fields()[field].decorations.memory);
  } else {
    Expr number = (*code_)(index).as(Scalar::Uint);
    part.layout_ = layout.element();
    part.inBounds_ = code_->both(inBounds_, number < length());
    advance(part.word_, number, offsets_->strideOf(layout) / 4);
  }
  part.type_ = part.layout_->type();
  return part;
}

Expr Place::length() const {
  if (!layout_ || !type_->isUnsizedArray())
    return code_->u32(type_->count());
  Expr bytes =
      Descriptor::ofResource(*code_, *lowering_, resource_).read(offsetof(BufferDescriptor, size));
  if (uint32_t start = 4 * word_.constant)
    bytes = max(bytes, start) - start;
  return bytes / offsets_->strideOf(*layout_);
}

Value *Place::perform(const ir::Inst &inst) const {
  switch (inst.op) {
  case Op::Load:
    return load();
  case Op::Store:
    store(inst.operand(1));
    return nullptr;
  case Op::ArrayLength:
    return length().as(Scalar::Int);
  default:
    Values operands{memory_, row_, sum(word_), inBounds_};
    llvm::append_range(operands, inst.operands().drop_front());
    return code_->insert(Op::Update, type_, operands, inst.attr);
  }
}

bool Place::isLargeArray() const {
  return type_->is(Type::Array) && type_->count() > 1 && type_->leafCount() > kMostUnrolledScalars;
}

void Place::copyFrom(const Place &source) const {
  auto copyPart = [&](Value *index) {
    Place from = source.part(index);
    part(index).copyFrom(from);
  };
  if (isLargeArray())
    code_->countedLoop(code_->u32(0), length(), code_->u32(1), copyPart);
  else if (!type_->isComposite())
    storeScalar(source.loadScalar());
  else
    for (unsigned i = 0; i < type_->count(); ++i)
      copyPart(code_->u32(i));
}

Value *Place::load() const {
  if (!type_->isComposite())
    return loadScalar();
  if (mayAddVariables && isLargeArray()) {
    Value *copy = code_->var(type_, "copy");
    code_->countedLoop(code_->u32(0), length(), code_->u32(1), [&](Value *i) {
      Value *element = part(i).load();
      code_->store(code_->access(copy, i), element);
    });
    return code_->load(copy);
  }
  Values parts;
  for (unsigned i = 0; i < type_->count(); ++i)
    parts.push_back(part(code_->u32(i)).load());
  return code_->construct(type_, parts);
}

void Place::store(Value *value) const {
  if (!type_->isComposite()) {
    storeScalar(value);
  } else if (isLargeArray() && (mayAddVariables || isZero(value))) {
    Value *copy = isZero(value) ? nullptr : code_->var(type_, "copy");
    if (copy)
      code_->store(copy, value);
    code_->countedLoop(code_->u32(0), length(), code_->u32(1), [&](Value *i) {
      Value *element = copy ? code_->load(code_->access(copy, i)) : code_->extract(value, 0);
      part(i).store(element);
    });
  } else {
    for (unsigned i = 0; i < type_->count(); ++i) {
      Value *element = code_->extract(value, i);
      part(code_->u32(i)).store(element);
    }
  }
}

// Only a block aligns its doubles; elsewhere they are pairs of words.
bool Place::isNativeDouble() const { return layout_ && type_->scalar() == Scalar::Double; }

Expr Place::doubleIndex() const {
  Value *variable = word_.variable ? static_cast<Value *>((*code_)(word_.variable) >> 1) : nullptr;
  return sum({variable, word_.constant / 2});
}

Value *Place::loadScalar() const {
  if (isNativeDouble())
    return code_->read(type_, memory_, row_, doubleIndex(), inBounds_, flags_);
  bool isUniform = lowering_ && !layout_;
  if (isUniform && type_->isOpaque())
    return code_->handle(type_, sum(handle_));
  return code_->fromWords(type_, [&](unsigned i, Scalar scalar) -> Value * {
    if (isUniform)
      return Descriptor(*code_, *lowering_, sum(word_, i)).read(0, scalar);
    return code_->read(code_->types().scalar(scalar), memory_, row_, sum(word_, i), inBounds_,
                       flags_);
  });
}

void Place::storeScalar(Value *value) const {
  if (isNativeDouble()) {
    code_->write(memory_, row_, doubleIndex(), inBounds_, value, flags_);
    return;
  }
  for (const auto &word : llvm::enumerate(code_->toWords(value)))
    code_->write(memory_, row_, sum(word_, word.index()), inBounds_, word.value(), flags_);
}

} // namespace glslcl::opencl
