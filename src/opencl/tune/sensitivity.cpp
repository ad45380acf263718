#include "opencl/tune/sensitivity.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace glslcl::opencl {

using namespace ir;

namespace {

bool isLargeConstant(const Value *value) {
  constexpr double kLarge = 256;
  const auto *constant = dyn_cast<Constant>(value);
  return constant && value->type()->isScalar() && std::fabs(constant->asDouble()) >= kLarge;
}

// The Sensitivity::Use that the instruction itself makes of its operands, or 0.
uint8_t sensitiveUseBy(const Inst &inst) {
  if (info(inst.op).rule == Rule::Compare)
    return Sensitivity::Compared;
  if ((inst.is(Op::Mul) || inst.is(Op::Fma)) &&
      llvm::any_of(inst.operands().take_front(2), isLargeConstant))
    return Sensitivity::Magnified;
  if (inst.is(Op::Asin) || inst.is(Op::Acos))
    return Sensitivity::AtEdge;
  if (OpSet{Op::Floor, Op::Ceil, Op::Trunc, Op::RoundEven}.has(inst.op) ||
      (inst.is(Op::Convert) && !inst.type()->isFloating()))
    return Sensitivity::Rounded;
  if (OpSet{Op::Sqrt, Op::Rsqrt, Op::Log, Op::Log2, Op::Pow}.has(inst.op))
    return Sensitivity::Radicand;
  return inst.is(Op::Sin) || inst.is(Op::Cos) ? Sensitivity::Angle : 0;
}

void addInexact(Block &block, ValueSet &inexact) {
  constexpr OpSet kSources = {Op::Sqrt, Op::Rsqrt, Op::Sin, Op::Cos, Op::Tan, Op::Exp, Op::Log};
  constexpr OpSet kArithmetic = {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Fma, Op::Neg, Op::Abs};
  const auto isInexact = [&](const Value *value) { return inexact.contains(value); };
  const auto pass = [&](const auto &from, const auto &to) {
    for (auto [source, target] : llvm::zip(from, to))
      if (isInexact(source))
        inexact.insert(target);
  };
  for (Inst &inst : block) {
    if (inst.is(Op::Loop))
      pass(inst.operands(), inst.nest->params);
    for (Block *inner : inst.blocks()) {
      addInexact(*inner, inexact);
      if (inst.is(Op::If))
        pass(inner->yields(), inst.nest->results);
    }
    if (kSources.has(inst.op) ||
        (kArithmetic.has(inst.op) && llvm::any_of(inst.operands(), isInexact)))
      inexact.insert(&inst);
  }
}

} // namespace

ValueSet findUniformValues(Block &body) {
  constexpr OpSet kMoves = {Op::Select, Op::Bitcast, Op::Extract, Op::Construct, Op::ImageSize};
  ValueSet uniform;
  walk(body, [&](Inst &inst) {
    auto *memory = inst.is(Op::Read) ? dyn_cast<Global>(inst.operand(0)) : nullptr;
    const bool followsOperands =
        memory ? memory->space == Space::Parameters || memory->space == Space::Device
               : isElementwise(inst.op) || kMoves.has(inst.op);
    if (followsOperands &&
        llvm::all_of(inst.operands().drop_front(memory != nullptr), [&](Value *operand) {
          return isa<Constant>(operand) || uniform.contains(operand);
        }))
      uniform.insert(&inst);
  });
  return uniform;
}

ValueSet findInexact(Block &body) {
  ValueSet inexact;
  addInexact(body, inexact);
  return inexact;
}

bool Sensitivity::has(const Value *value, unsigned uses) const {
  return known_.lookup(value)[0] & uses;
}

void Sensitivity::add(Value *value, Entry entry) {
  if (!entry[0] || !value->type()->isFloating() || isa<Constant>(value))
    return;
  Entry &known = known_[value];
  std::ranges::transform(known, entry, known.begin(), std::bit_or());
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
  Entry passed;
  passed.fill(sensitiveUseBy(inst));
  if (kKeepsExactness.has(inst.op)) {
    const Entry own = known_.lookup(&inst);
    std::transform(own.begin() + 1, own.end(), passed.begin(), passed.begin(), std::bit_or());
    // Only a subtraction can round to just below zero and so make a root NaN. A square, `abs` or
    // `max` after it removes that risk.
    bool isSquare = inst.is(Op::Mul) && inst.operand(0) == inst.operand(1);
    for (uint8_t &uses : passed) {
      if ((uses & Radicand) && inst.is(Op::Sub))
        uses |= AtEdge;
      if (isSquare || inst.is(Op::Abs) || inst.is(Op::Max))
        uses &= ~Radicand;
    }
  }
  for (Value *operand : inst.operands())
    add(operand, passed);
}

} // namespace glslcl::opencl
