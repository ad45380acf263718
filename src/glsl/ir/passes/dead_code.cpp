// Marks what effects depend on, and removes the rest, values that only feed themselves included.
#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/passes/passes.h"

namespace glslcl::ir {
namespace {

class DeadCode {
public:
  bool run(Block &body) {
    walk(body, [&](Inst &inst) {
      inst.scratch = 0;
      if (hasEffect(inst) || (info(inst.op).effect == Effect::Jumps && !inst.is(Op::Yield)))
        mark(&inst);
      if (!inst.nest)
        return;
      for (unsigned i = 0; i < inst.nest->params.size(); ++i)
        inst.nest->params[i]->scratch = i * kPosition;
      for (unsigned i = 0; i < inst.nest->results.size(); ++i)
        inst.nest->results[i]->scratch = i * kPosition | kResult;
    });
    while (!work_.empty()) {
      Value *value = work_.pop_back_val();
      if (auto *inst = dyn_cast<Inst>(value))
        markInputs(*inst);
      else
        markSources(*cast<Param>(value));
    }
    walk(body, [&](Inst &inst) { sweep(inst); });
    return changed_;
  }

private:
  // What Value::scratch holds here.
  static constexpr uint32_t kLive = 1, kResult = 2, kPosition = 4;
  static bool isLive(const Value *value) { return value->scratch & kLive; }

  void mark(Value *value) {
    if (value && (isa<Inst>(value) || isa<Param>(value)) && !isLive(value)) {
      value->scratch |= kLive;
      work_.push_back(value);
    }
  }

  void markInputs(Inst &inst) {
    mark(inst.parent()->owner());
    if (inst.is(Op::Loop))
      return mark(inst.block(kHeader).yields()[0]);
    for (Value *operand : inst.operands())
      mark(operand);
  }

  void markSources(Param &param) {
    Inst *owner = param.owner;
    if (!owner)
      return;
    mark(owner);
    unsigned index = param.scratch / kPosition;
    if (owner->is(Op::Loop) && param.scratch & kResult)
      return mark(owner->block(kHeader).yield()->operand(index + 1));
    if (owner->is(Op::Loop))
      mark(owner->operand(index));
    else
      mark(owner->block(kThen).yield()->operand(index));
    mark(owner->block(owner->is(Op::Loop) ? kBody : kElse).yield()->operand(index));
  }

  // Drops the dead among `params`, and the matching last operands of each feeder.
  void prune(llvm::SmallVectorImpl<Param *> &params, llvm::ArrayRef<Inst *> feeders) {
    auto isDead = [&](Param *param) { return !isLive(param); };
    if (llvm::none_of(params, isDead))
      return;
    for (Inst *feeder : feeders) {
      llvm::ArrayRef<Value *> all = feeder->operands();
      Values kept(all.begin(), all.end() - params.size());
      for (auto [param, operand] : llvm::zip(params, all.take_back(params.size())))
        if (!isDead(param))
          kept.push_back(operand);
      feeder->setOperands(kept);
    }
    llvm::erase_if(params, isDead);
    changed_ = true;
  }

  void sweep(Inst &inst) {
    if (inst.is(Op::Yield) ? inst.operandCount() == 0 : !isLive(&inst)) {
      inst.remove();
      changed_ = true;
    } else if (inst.is(Op::If)) {
      prune(inst.nest->results, {inst.block(kThen).yield(), inst.block(kElse).yield()});
    } else if (inst.is(Op::Loop)) {
      prune(inst.nest->results, {inst.block(kHeader).yield()});
      prune(inst.nest->params, {&inst, inst.block(kBody).yield()});
    }
  }

  Values work_;
  bool changed_ = false;
};

} // namespace

bool removeDeadCode(Module &, Function &function) { return DeadCode().run(*function.body); }

} // namespace glslcl::ir
