#include "opencl/tune/sensitivity.h"

namespace glslcl::opencl {

using namespace ir;

namespace {

// A use marks the values up to this many operations before it. No shader's author expects a longer
// calculation to be exact.
constexpr uint8_t kSensitiveReach = 5;

// The Sensitivity::Use that the instruction itself makes of its operands, or 0.
uint8_t sensitiveUseBy(const Inst &inst) {
  if (info(inst.op).rule == Rule::Compare || inst.is(Op::Asin) || inst.is(Op::Acos))
    return Sensitivity::Compared;
  if (OpSet{Op::Floor, Op::Ceil, Op::Trunc, Op::RoundEven}.has(inst.op) ||
      (inst.is(Op::Convert) && !inst.type()->isFloating()))
    return Sensitivity::Rounded;
  if (OpSet{Op::Sqrt, Op::Rsqrt, Op::Log, Op::Log2, Op::Pow}.has(inst.op))
    return Sensitivity::Radicand;
  return inst.is(Op::Sin) || inst.is(Op::Cos) ? Sensitivity::Angle : 0;
}

} // namespace

Sensitivity::Sensitivity(Block &body) { visit(body); }

void Sensitivity::add(Value *value, Entry entry) {
  if (!entry.uses || !value->type()->isFloating() || isa<Constant>(value))
    return;
  Entry &known = known_[value];
  known = {uint8_t(known.uses | entry.uses), std::max(known.reach, entry.reach)};
}

// Backwards, so that all the uses of a value are seen before it.
void Sensitivity::visit(Block &block) {
  for (auto at = block.end(); at != block.begin();) {
    Inst &inst = *--at;
    for (Block *inner : llvm::reverse(inst.blocks())) {
      if (inst.is(Op::If))
        for (auto [result, value] : llvm::zip(inst.nest->results, inner->yields()))
          add(value, known_.lookup(result));
      visit(*inner);
    }
    visit(inst);
  }
}

void Sensitivity::visit(Inst &inst) {
  constexpr OpSet kKeepsExactness = {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Fma,
                                     Op::Neg, Op::Abs, Op::Min, Op::Max, Op::Select};
  Entry passed{sensitiveUseBy(inst), kSensitiveReach};
  if (kKeepsExactness.has(inst.op)) {
    passed = known_.lookup(&inst);
    if (passed.reach-- == 0)
      return;
    // Only a subtraction can round to just below zero and so make a root NaN. A square, `abs` or
    // `max` after it removes that risk.
    bool isSquare = inst.is(Op::Mul) && inst.operand(0) == inst.operand(1);
    if ((passed.uses & Radicand) && inst.is(Op::Sub))
      passed.uses |= Compared;
    if (isSquare || inst.is(Op::Abs) || inst.is(Op::Max))
      passed.uses &= ~Radicand;
  }
  for (Value *operand : inst.operands())
    add(operand, passed);
}

} // namespace glslcl::opencl
