// Marks the values that side effects depend on, and removes the rest. That includes cycles of
// values that only feed each other.
#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/passes/passes.h"

namespace glslcl::ir {
namespace {

// One backward walk is enough, because uses follow definitions. Only a loop can make a value live
// after the walk has passed it, so nothing is removed from a loop until all of it has been seen.
class DeadCode {
public:
  explicit DeadCode(Module &module) : module_(module) {}

  bool run(Block &body) {
    visit(body, false);
    return changed_;
  }

private:
  // Bits of Value::marks. For a parameter, Value::scratch holds its index in its list.
  static constexpr uint8_t kLive = 1, kPassed = 2, kResult = 4;
  static bool isLive(const Value *value) { return value->marks & kLive; }

  void visit(Block &block, bool inLoop) {
    OpSet left;
    for (Block::iterator after = block.end(); after != block.begin();) {
      Inst &inst = *--after;
      if (inst.nest) {
        passAll(inst.nest->results, kResult);
        passAll(inst.nest->params, 0);
        for (Block *inner : llvm::reverse(inst.blocks()))
          visit(*inner, inLoop || inst.is(Op::Loop));
      }
      if (hasEffect(inst) || (info(inst.op).effect == Effect::Jumps && !inst.is(Op::Yield)))
        mark(&inst);
      pass(inst);
      if (!inLoop) {
        ++after;
        left.add(settle(inst, inst.is(Op::Loop)));
        if (inst.parent())
          after = inst.getIterator();
      }
    }
    if (!inLoop)
      block.setOps(left);
  }

  void passAll(llvm::ArrayRef<Param *> params, uint8_t role) {
    for (unsigned i = 0; i < params.size(); ++i) {
      params[i]->scratch = i;
      params[i]->marks |= role;
      pass(*params[i]);
    }
  }

  void pass(Value &value) {
    value.marks |= kPassed;
    if (isLive(&value))
      markWhatFeeds(value);
    while (!late_.empty())
      markWhatFeeds(*late_.pop_back_val());
  }

  void mark(Value *value) {
    auto *param = dyn_cast<Param>(value);
    if ((param ? !param->owner : !isa<Inst>(value)) || isLive(value))
      return;
    value->marks |= kLive;
    if (value->marks & kPassed)
      late_.push_back(value);
  }

  void markWhatFeeds(Value &value) {
    if (auto *inst = dyn_cast<Inst>(&value))
      markInputs(*inst);
    else
      markSources(cast<Param>(value));
  }

  void markInputs(Inst &inst) {
    if (Inst *owner = inst.parent()->owner())
      mark(owner);
    if (inst.is(Op::Loop))
      return mark(Loop(inst).condition());
    for (Value *operand : inst.operands())
      mark(operand);
  }

  void markSources(Param &param) {
    Inst *owner = param.owner;

    mark(owner);
    unsigned index = param.scratch;
    if (owner->is(Op::Loop) && param.marks & kResult)
      return mark(owner->block(kHeader).yield()->operand(index + 1));
    if (owner->is(Op::Loop))
      mark(owner->operand(index));
    else
      mark(owner->block(kThen).yield()->operand(index));
    mark(owner->block(owner->is(Op::Loop) ? kBody : kElse).yield()->operand(index));
  }

  // Removes the dead ones of `params`. Each of `feeders` supplies their values as its last
  // operands, and loses the matching ones.
  void prune(llvm::SmallVectorImpl<Param *> &params, llvm::ArrayRef<Inst *> feeders) {
    if (!llvm::all_of(params, isLive)) {
      for (Inst *feeder : feeders)
        dropDeadOperands(*feeder, params);
      llvm::erase_if(params, std::not_fn(isLive));
      changed_ = true;
    }
    for (Param *param : params)
      param->marks = 0;
  }

  void dropDeadOperands(Inst &feeder, llvm::ArrayRef<Param *> params) {
    llvm::ArrayRef<Value *> all = feeder.operands();
    Values kept(all.begin(), all.end() - params.size());
    for (auto [param, operand] : llvm::zip(params, all.take_back(params.size())))
      if (isLive(param))
        kept.push_back(operand);
    feeder.setOperands(module_, kept);
    if (kept.empty() && feeder.is(Op::Yield))
      feeder.remove();
  }

  // Removes the instruction if it is dead, and otherwise clears its marks. With `deep`, does the
  // same to everything nested in it. Returns the opcodes that remain.
  OpSet settle(Inst &inst, bool deep) {
    if (inst.is(Op::Yield) ? inst.operandCount() == 0 : !isLive(&inst)) {
      inst.remove();
      changed_ = true;
      return {};
    }
    inst.marks = 0;
    pruneNest(inst);
    OpSet left{inst.op};
    for (Block *block : inst.blocks()) {
      if (deep) {
        OpSet within;
        for (Inst &inner : llvm::make_early_inc_range(*block))
          within.add(settle(inner, true));
        block->setOps(within);
      }
      left.add(block->ops());
    }
    return left;
  }

  void pruneNest(Inst &inst) {
    if (inst.is(Op::If)) {
      prune(inst.nest->results, {inst.block(kThen).yield(), inst.block(kElse).yield()});
    } else if (inst.is(Op::Loop)) {
      prune(inst.nest->results, {inst.block(kHeader).yield()});
      prune(inst.nest->params, {&inst, inst.block(kBody).yield()});
    }
  }

  Module &module_;
  Values late_; // made live after the walk had passed them
  bool changed_ = false;
};

} // namespace

bool removeDeadCode(Module &module, Function &function) {
  return DeadCode(module).run(*function.body);
}

} // namespace glslcl::ir
