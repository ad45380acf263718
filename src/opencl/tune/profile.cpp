#include "opencl/tune/profile.h"

#include "glsl/ir/passes/analysis.h"
#include "opencl/tune/combine.h"
#include "opencl/tune/lane_memory.h"

#include <unordered_map>

namespace glslcl::opencl {

using namespace ir;

namespace {

constexpr uint64_t kBranchCost = 24, kGatherCost = 4;

class Profiler {
public:
  Profiler(Block &body, uint64_t weight) : variations_(body, {2, 2}) {
    profile.weight = weight;
    walk(body, [&](Inst &inst) { note(inst); });
    llvm::DenseSet<Value *> live;
    countRegisters(body, live);
  }

  Profile profile;

private:
  void countRegisters(Block &block, llvm::DenseSet<Value *> &live) {
    for (Inst &inst : llvm::reverse(llvm::make_range(block.begin(), block.end()))) {
      live.erase(&inst);
      if (inst.nest) {
        for (Param *result : inst.nest->results)
          live.erase(result);
        for (Block *inner : llvm::reverse(inst.blocks()))
          countRegisters(*inner, live);
        for (Param *param : inst.nest->params)
          live.erase(param);
      }
      for (Value *operand : inst.operands())
        if (operand->type()->isFloating() && variations_[operand].varies())
          live.insert(operand);
      profile.registers = std::max(profile.registers, live.size());
    }
  }

  void note(Inst &inst) {
    profile.usesY |= (inst.is(Op::GlobalId) || inst.is(Op::LocalId)) && inst.attr == 1;
    profile.calls |= inst.is(Op::Call);
    profile.samples |= inst.is(Op::HardwareSample);
    if (inst.is(Op::If))
      profile.branchDepth = std::max(profile.branchDepth, maskDepth(inst.block(kThen)));
    if (inst.is(Op::Var))
      profile.privateBytes += 4 * inst.type()->element()->leafCount();
    if (inst.is(Op::Loop))
      (variations_[Loop(inst).condition()].varies() ? profile.divergentLoop : profile.uniformLoop) =
          true;
    if (inst.is(Op::Read) || inst.is(Op::Write))
      noteAccess(inst);
    if (inst.is(Op::Call) || inst.is(Op::Update) ||
        (inst.is(Op::Write) && maskDepth(*inst.parent())))
      profile.laneWise += kBranchCost;
    else if (isRawAccess(inst) && variations_[&inst].x &&
             strideInside(RawAccess(inst).index()) == 0 &&
             !gathersAtOnce(inst, variations_[RawAccess(inst).row()].x))
      profile.laneWise += kGatherCost;
  }

  unsigned maskDepth(Block &block) const {
    unsigned depth = 0;
    for (Inst *owner = block.owner(); owner; owner = owner->parent()->owner())
      depth +=
          variations_[owner->is(Op::If) ? Branch(*owner).condition() : Loop(*owner).condition()].x;
    return depth;
  }

  // How much `value` grows from one lane to the next. Clamps to an edge are ignored, because the
  // interior path (see interior.h) removes them.
  int64_t strideInside(Value *value, unsigned depth = 0) {
    Variation variation = variations_[value];
    auto *inst = dyn_cast<Inst>(value);
    if (!variation.x || variation.stride || !inst || depth > 8)
      return variation.stride.value_or(0);
    if (inst->is(Op::Mul))
      return strideInside(inst->operand(0), depth + 1) *
             int16_t(constantInt(inst->operand(1)).value_or(0));
    int64_t widest = 0;
    if (inst->is(Op::Min) || inst->is(Op::Max) || inst->is(Op::Add) || inst->is(Op::Select) ||
        isSignCast(*inst))
      for (Value *operand : inst->operands())
        widest = std::max(widest, strideInside(operand, depth + 1));
    return widest;
  }

  static bool followsCounter(Value *value, unsigned depth = 0) {
    if (auto *param = dyn_cast<Param>(value))
      return param->owner && llvm::is_contained(param->owner->nest->params, param);
    auto *inst = dyn_cast<Inst>(value);
    return inst && depth < 8 && isElementwise(inst->op) &&
           llvm::any_of(inst->operands(),
                        [&](Value *operand) { return followsCounter(operand, depth + 1); });
  }

  void noteAccess(Inst &inst) {
    auto *memory = dyn_cast<Global>(RawAccess(inst).memory());
    const Type *type = RawAccess(inst).accessedType();
    int64_t bytes = strideInside(RawAccess(inst).index()) * bytesOf(type->scalar());
    if (!memory || memory->space != Space::Device)
      return;
    profile.reads |= inst.is(Op::Read);
    Variation row = variations_[RawAccess(inst).row()],
              index = variations_[RawAccess(inst).index()];
    profile.turns |= row.x && !row.y && index.y && !index.x;
    if (row.x || bytes <= 0 || bytes > kWideAccessBytes)
      return;
    profile.widestAccess = std::max<unsigned>(profile.widestAccess, bytes);
    if (inst.is(Op::Write) && (!profile.narrowestWrite || bytes < profile.narrowestWrite))
      profile.narrowestWrite = bytes;
    if (inst.is(Op::Read)) {
      profile.slides |= followsCounter(RawAccess(inst).index());
      rows_[memory].insert(RawAccess(inst).row());
      profile.rowsRead = std::max(profile.rowsRead, rows_[memory].size());
    }
  }

  Variations variations_;
  std::unordered_map<Value *, llvm::DenseSet<Value *>> rows_;
};

} // namespace

Profile profileOf(Block &body, uint64_t mostWeight) {
  uint64_t weight = 0;
  for (Inst &inst : body)
    if ((weight += weightOf(inst)) > mostWeight)
      return {.weight = weight, .usesY = true};
  return Profiler(body, weight).profile;
}

} // namespace glslcl::opencl
