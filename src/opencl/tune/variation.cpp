#include "opencl/tune/variation.h"

#include "glsl/ir/passes/analysis.h"

namespace glslcl::opencl {

using namespace ir;

namespace {

// A chain of loop parameters that feed each other takes one round for each link. After this many
// rounds, the analysis gives up and treats all loop parameters as varying.
constexpr unsigned kMaxRounds = 32;

// The variation of a value that is either `a` or `b`, where all lanes make the same choice.
Variation either(const Variation &a, const Variation &b) {
  return {a.x || b.x, a.y || b.y, a.stride == b.stride ? a.stride : std::nullopt};
}

// The variation of a value that each lane chooses by its own `condition`.
Variation pickedBy(const Variation &condition, const Variation &value) {
  return {condition.x || value.x, condition.y || value.y,
          condition.x ? std::nullopt : value.stride};
}

} // namespace

Variations::Variations(Block &body, LaneShape shape) : everywhere_{shape.x > 1, shape.y > 1} {
  // A loop parameter starts as uniform as its first value, and only ever gets less so.
  for (unsigned round = 0; std::exchange(changed_, false); ++round) {
    if (round == kMaxRounds)
      walk(body, {Op::Loop}, [&](Inst &loop) {
        for (Param *param : loop.nest->params)
          known_[param] = everywhere_;
      });
    visit(body);
  }
}

void Variations::visit(Block &block) {
  for (Inst &inst : block) {
    if (inst.is(Op::Loop)) {
      visitLoop(inst);
    } else if (inst.is(Op::If)) {
      visit(inst.block(kThen));
      visit(inst.block(kElse));
      for (auto [result, a, b] :
           llvm::zip(inst.nest->results, inst.block(kThen).yields(), inst.block(kElse).yields())) {
        Variation merged =
            pickedBy((*this)[Branch(inst).condition()], either((*this)[a], (*this)[b]));
        known_[result] = merged;
      }
    } else {
      Variation own = of(inst);
      known_[&inst] = own;
    }
  }
}

void Variations::visitLoop(Inst &loop) {
  for (auto [param, first] : llvm::zip(loop.nest->params, loop.operands())) {
    Variation start = known_.count(param) ? either((*this)[param], (*this)[first]) : (*this)[first];
    known_[param] = start;
  }
  visit(loop.block(kHeader));
  visit(loop.block(kBody));
  for (auto [param, next] : llvm::zip(loop.nest->params, loop.block(kBody).yields())) {
    Variation merged = either((*this)[param], (*this)[next]);
    changed_ |= std::exchange(known_[param], merged) != merged;
  }
  // Lanes that leave at different times take different values, even of a uniform counter.
  llvm::ArrayRef<Value *> yields = loop.block(kHeader).yields();
  for (auto [result, value] : llvm::zip(loop.nest->results, yields.drop_front())) {
    Variation merged = pickedBy((*this)[yields[0]], (*this)[value]);
    known_[result] = merged;
  }
}

Variation Variations::of(Inst &inst) const {
  const OpInfo &row = info(inst.op);
  if (row.uniformity == AlongAxis) {
    if (inst.attr == 0 && everywhere_.x)
      return {true, false, 1};
    return {false, inst.attr == 1 && everywhere_.y};
  }
  if (inst.is(Op::SubgroupLane))
    return {everywhere_.x, everywhere_.y, 1};
  if (row.uniformity == PerSubgroup ||
      (inst.is(Op::Reduce) && constantInt(inst.operand(1)) == kMaxSubgroupSize))
    return {};
  if (row.uniformity == Divergent)
    return everywhere_;
  // Each lane picks its source, so the result is uniform if either operand is.
  if (inst.is(Op::Shuffle)) {
    bool varies = (*this)[inst.operand(0)].varies() && (*this)[inst.operand(1)].varies();
    return varies ? everywhere_ : Variation{};
  }
  Variation result;
  for (Value *operand : inst.operands()) {
    result.x |= (*this)[operand].x;
    result.y |= (*this)[operand].y;
  }
  if (result.x)
    result.stride = row.convergence == Alone ? strideOf(inst) : std::nullopt;
  return result;
}

std::optional<int32_t> Variations::strideOf(Inst &inst) const {
  if (!inst.type()->isScalar() || !inst.type()->isInteger() ||
      bytesOf(inst.type()->scalar()) != 4 ||
      llvm::any_of(inst.operands(), [&](Value *operand) { return (*this)[operand].isArbitrary(); }))
    return std::nullopt;
  uint32_t a = (*this)[inst.operands().front()].stride.value_or(0);
  uint32_t b = (*this)[inst.operands().back()].stride.value_or(0);
  std::optional<int64_t> factor = constantInt(inst.operands().back());
  if (isSignCast(inst))
    return a;
  if (inst.is(Op::Add) || inst.is(Op::Sub))
    return inst.is(Op::Add) ? a + b : a - b;
  if (factor && (inst.is(Op::Mul) || inst.is(Op::Shl)))
    return inst.is(Op::Mul) ? a * uint32_t(*factor) : a << (*factor & 31);
  return std::nullopt;
}

} // namespace glslcl::opencl
