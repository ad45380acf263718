#include "glsl/ir/ir.h"

#include <llvm/Support/MathExtras.h>

#include <bit>

namespace glslcl::ir {

Value *Value::followLinks() {
  Value *last = replacement_;
  while (last->replacement_)
    last = last->replacement_;
  for (Value *link = this; link != last;)
    link = std::exchange(link->replacement_, last);
  return last;
}

int64_t Constant::asInt() const {
  return type()->isSigned() ? llvm::SignExtend64(bits_, 8 * bytesOf(type()->scalar()))
                            : static_cast<int64_t>(bits_);
}

double Constant::asDouble() const {
  if (type()->scalar() == Scalar::Float)
    return std::bit_cast<float>(static_cast<uint32_t>(bits_));
  if (type()->scalar() == Scalar::Half)
    return decodeHalf(bits_);
  if (type()->scalar() == Scalar::Double)
    return std::bit_cast<double>(bits_);
  return type()->isSigned() ? static_cast<double>(asInt()) : static_cast<double>(bits_);
}

void Inst::setOperands(Module &module, llvm::ArrayRef<Value *> values) {
  if (values.size() > count_) {
    operands_ = module.newOperands(values, values.size());
    hasGrown_ = false;
  } else if (values.data() != operands_) {
    llvm::copy(values, operands_);
  }
  count_ = values.size();
}

void Inst::addOperand(Module &module, Value *value) {
  if (!hasGrown_ || std::has_single_bit(count_))
    operands_ = module.newOperands(operands(), std::bit_ceil(count_ + 1));
  hasGrown_ = true;
  operands_[count_++] = value;
}

void Inst::remove() {
  parent_->insts_.remove(*this);
  parent_ = nullptr;
}

void Inst::replaceAndRemove(Value *value) {
  replaceWith(value);
  remove();
}

void Block::adopt(Inst &inst) {
  inst.parent_ = this;
  OpSet ops{inst.op};
  for (Block *inner : inst.blocks())
    ops.add(inner->ops_);
  for (Block *block = this; block && !block->ops_.covers(ops);) {
    block->ops_.add(ops);
    block = block->owner_ ? block->owner_->parent_ : nullptr;
  }
}

void Block::insert(iterator before, Inst *inst) {
  insts_.insert(before, *inst);
  adopt(*inst);
}

void Block::splice(iterator before, Block &from, iterator first, iterator last) {
  for (Inst &inst : llvm::make_range(first, last))
    adopt(inst);
  insts_.splice(before, from.insts_, first, last);
}

Inst *Block::yield() { return !empty() && back().is(Op::Yield) ? &back() : nullptr; }

llvm::ArrayRef<Value *> Block::yields() {
  return yield() ? back().operands() : llvm::ArrayRef<Value *>();
}

Block::iterator Block::beforeYield() { return yield() ? iterator(back().getIterator()) : end(); }

bool mayAlias(const Value *a, const Value *b) {
  if (a == b || isa<Param>(a) || isa<Param>(b))
    return true;
  const auto *first = dyn_cast<Global>(a), *second = dyn_cast<Global>(b);
  return first && second && first->space == Space::Device && second->space == Space::Device &&
         (first->aliasClass == second->aliasClass || !first->aliasClass || !second->aliasClass);
}

Value *rootOf(Value *pointer) {
  while (Inst *access = match(pointer, Op::Access))
    pointer = access->operand(0);
  return pointer;
}

} // namespace glslcl::ir
