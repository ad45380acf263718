// Addresses, loads and stores of the values in raw memory.
#include "opencl/lower/place.h"

#include "opencl/interface/origins.h"
#include "opencl/lower/parameters.h"

#include <bit>
#include <numeric>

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
  place.byte_.constant = 4 * firstWord;
  place.packed_ = &packed;
  if (const Type *inner = type->withoutArrays(); componentMajor && inner->isVector())
    place.planeBytes_ = packed.sizeOf(type).bytes / inner->count();
  return place;
}

Place Place::ofUniform(Code &code, PackedLayout &packed, const ir::Global &uniform,
                       const Lowering &lowering) {
  Place place = inWords(code, packed, uniform.valueType(), lowering.memories.parameters);
  auto [word, resource] = lowering.interface.placementOf(uniform);
  bool isCounter = uniform.valueType()->withoutArrays()->is(Type::AtomicCounter);
  place.lowering_ = &lowering;
  place.byte_.constant = 4 * word;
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
    uint32_t unit = std::gcd(offset.unit, stride);
    Expr step = code_->times(index, code_->u32(stride / unit));
    if (offset.variable)
      step = code_->plus(code_->times(offset.variable, code_->u32(offset.unit / unit)), step);
    offset.variable = step;
    offset.unit = unit;
  }
}

// Returns `offset / unit + more`. `unit` must be a power of two that divides the offset.
Expr Place::countOf(uint32_t unit, const Offset &offset, uint32_t more) const {
  Expr constant = code_->u32(offset.constant / unit + more);
  if (!offset.variable)
    return constant;
  Expr variable = (*code_)(offset.variable);
  return code_->plus(unit > offset.unit ? variable >> std::countr_zero(unit / offset.unit)
                                        : code_->times(variable, code_->u32(offset.unit / unit)),
                     constant);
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
  if (planeBytes_)
    step.bytes = type_->isVector() ? planeBytes_ : step.bytes / type_->withoutArrays()->count();
  // A handle in a uniform is a resource's number and takes no bytes. Elsewhere it takes a word.
  advance(part.byte_, index, lowering_ ? step.bytes : step.totalBytes());
  advance(part.handle_, index, lowering_ ? step.handles : 0);
  return part;
}

Place Place::blockPart(Value *index) const {
  Place part = *this;
  const ir::Layout &layout = *layout_;
  if (type_->is(Type::Struct)) {
    unsigned field = ir::constantInt(index).value_or(0);
    part.layout_ = layout.element(field);
    part.byte_.constant += offsets_->ofField(layout, field);
    part.flags_ |= accessFlags(type_->fields()[field].decorations.memory);
  } else {
    Expr number = (*code_)(index).as(Scalar::Uint);
    part.layout_ = layout.element();
    part.inBounds_ = code_->both(inBounds_, number < length());
    advance(part.byte_, number, offsets_->strideOf(layout));
  }
  part.type_ = part.layout_->type();
  return part;
}

Expr Place::length() const {
  if (!layout_ || !type_->isUnsizedArray())
    return code_->u32(type_->count());
  Expr bytes =
      Descriptor::ofResource(*code_, *lowering_, resource_).read(offsetof(BufferDescriptor, size));
  if (uint32_t start = byte_.constant)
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
    Values operands{memory_, row_, countOf(ir::bytesOf(type_->scalar()), byte_), inBounds_};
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

bool Place::isWordPair() const {
  return packed_ && !type_->isOpaque() && ir::bytesOf(type_->scalar()) > packed_->widest();
}

// Raw memory holds a narrow scalar as its unsigned bits, and a bool or a handle as a uint.
Scalar Place::storedScalar() const {
  if (type_->isOpaque() || type_->isBool() || isWordPair())
    return Scalar::Uint;
  return ir::bytesOf(type_->scalar()) < 4 ? ir::unsignedOf(type_->scalar()) : type_->scalar();
}

// The parameter block is read in whole words, which the host may have promised.
Value *Place::loadUniform() const {
  if (type_->isOpaque())
    return code_->handle(type_, countOf(1, handle_));
  if (ir::bytesOf(type_->scalar()) >= 4)
    return code_->fromWords(type_, [&](unsigned i, Scalar scalar) -> Value * {
      return Descriptor(*code_, *lowering_, countOf(4, byte_, i)).read(0, scalar);
    });
  Expr byte = countOf(1, byte_);
  Expr word = Descriptor(*code_, *lowering_, byte >> 2).read(0);
  return code_->shift(Op::Shr, word, (byte & 3) * 8).to(storedScalar()).as(type_->scalar());
}

Value *Place::loadScalar() const {
  if (lowering_ && !layout_)
    return loadUniform();
  auto read = [&](unsigned more, Scalar scalar) {
    return code_->read(code_->types().scalar(scalar), memory_, row_,
                       countOf(ir::bytesOf(scalar), byte_, more), inBounds_, flags_);
  };
  if (ir::bytesOf(storedScalar()) == 4)
    return code_->fromWords(type_, read);
  return code_->bitcast(read(0, storedScalar()), type_->scalar());
}

void Place::storeScalar(Value *value) const {
  unsigned bytes = ir::bytesOf(storedScalar());
  Values pieces =
      bytes == 4 ? code_->toWords(value) : Values{code_->bitcast(value, storedScalar())};
  for (unsigned i = 0; i < pieces.size(); ++i)
    code_->write(memory_, row_, countOf(bytes, byte_, i), inBounds_, pieces[i], flags_);
}

} // namespace glslcl::opencl
