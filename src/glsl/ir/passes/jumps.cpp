// Replaces `break`, `continue` and early `return` by boolean flags, so that every loop, switch and
// function is left only at its end.
#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/passes/passes.h"

namespace glslcl::ir {
namespace {

// The code after a possible jump is nested in a guard: an `if` that tests the jump's flag. Beyond
// this depth each instruction gets a guard of its own, so that the nesting stops growing.
constexpr unsigned kMaxGuardDepth = 24;
constexpr unsigned kNoTarget = ~0U;

class JumpLowering {
public:
  JumpLowering(Module &module, Function &function)
      : module_(module), function_(function), builder_(module, *function.body) {}

  void run() {
    Block &body = *function_.body;
    bool hasWork = body.mayHold({Op::Switch, Op::Loop, Op::Break, Op::Continue, Op::Return}) &&
                   contains(body, [&](Inst &inst) {
                     return inst.is(Op::Switch) ||
                            (inst.is(Op::Loop) && !inst.block(kStep).empty()) ||
                            (isJump(inst) && &inst != &body.back());
                   });
    if (!hasWork)
      return;
    numberUses(body);
    builder_.moveTo(body, body.begin());
    if (!function_.type()->is(Type::Void))
      result_ = builder_.var(function_.type());
    scopes_.push_back({Op::Return, flag()});
    lowerBlock(body, 0);
    builder_.moveToEnd(body);
    if (result_)
      builder_.jump(Op::Return, {builder_.load(result_)});
  }

private:
  // A function, loop or switch. Its flag `skip` is set to skip the rest of it or, for a loop, the
  // rest of the current iteration.
  struct Scope {
    Op kind;
    Value *skip, *exit = nullptr;
    bool exited = false;
  };
  // The outermost scope that code may jump to, and whether it always jumps.
  struct Jumps {
    unsigned target = kNoTarget;
    bool always = false;
    bool any() const { return target != kNoTarget; }
  };

  static bool isJump(const Inst &inst) {
    return inst.is(Op::Break) || inst.is(Op::Continue) || inst.is(Op::Return);
  }

  void numberUses(Block &block) {
    for (Inst &inst : block) {
      for (Value *operand : inst.operands())
        if (match(operand, Op::Var))
          lastSeen_[operand] = clock_;
      for (Block *inner : inst.blocks())
        numberUses(*inner);
      if (inst.is(Op::Access))
        indexed_.insert(inst.operand(0));
      if (inst.is(Op::Loop))
        lastSeen_[&inst] = clock_++;
    }
  }

  Value *flag() { return builder_.var(module_.types.boolean()); }
  Value *isClear(Value *flag) { return builder_.apply(Op::Not, {builder_.load(flag)}); }
  Inst *insertIf(Value *condition) {
    return builder_.insert(Op::If, module_.types.voidType(), {condition});
  }
  static void moveAll(Block &from, Block &to) {
    to.splice(to.end(), from, from.begin(), from.beforeYield());
  }

  Jumps lowerBlock(Block &block, unsigned guards) {
    return lowerFrom(block, block.begin(), guards);
  }

  Jumps lowerFrom(Block &block, Block::iterator at, unsigned guards) {
    Jumps all;
    while (at != block.end() && !at->is(Op::Yield)) {
      Inst &inst = *at++;
      if (all.any() && !guardAlone(inst))
        continue;
      Block *calmArm = nullptr;
      Jumps jumps = lowerInst(inst, guards, calmArm);
      bool first = !all.any();
      all.target = std::min(all.target, jumps.target);
      if (jumps.always) {
        dropFrom(block, at);
        return {all.target, true};
      }
      if (first && jumps.any() && guards < kMaxGuardDepth && !block.yield() && at != block.end()) {
        builder_.moveTo(block, at);
        Block &rest = calmArm ? *calmArm : insertIf(isClear(scopes_.back().skip))->block(kThen);
        Inst &start = *at;
        rest.splice(rest.end(), block, at, block.end());
        jumps = lowerFrom(rest, start.getIterator(), guards + 1);
        return {std::min(all.target, jumps.target), jumps.always};
      }
    }
    return all;
  }

  // Removes unreachable code. An arm of an `if` must still yield its results.
  void dropFrom(Block &block, Block::iterator at) {
    while (at != block.end())
      (at++)->remove();
    Values zeros;
    if (block.owner() && block.owner()->is(Op::If))
      for (Param *result : block.owner()->nest->results)
        zeros.push_back(module_.zero(result->type()));
    builder_.moveToEnd(block);
    builder_.jump(Op::Yield, zeros);
  }

  // Wraps one instruction in a guard. One without side effects needs none, and so stays in scope
  // for the code after it. Returns whether the instruction may still hold a jump.
  bool guardAlone(Inst &inst) {
    Effect effect = info(inst.op).effect;
    if (effect == Effect::Pure || effect == Effect::Allocates || inst.is(Op::Load))
      return false;
    builder_.moveBefore(inst);
    Inst *guard = insertIf(isClear(scopes_.back().skip));
    inst.remove();
    guard->block(kThen).insert(guard->block(kThen).end(), &inst);
    if (inst.nest) {
      for (Param *&result : inst.nest->results) {
        Param *inner = module_.newParam(result->type(), &inst);
        result->owner = guard;
        exportResult(*guard, inner, std::exchange(result, inner));
      }
    } else if (!inst.type()->is(Type::Void)) {
      builder_.moveBefore(inst);
      Inst *inner = builder_.insert(inst.op, inst.type(), inst.operands(), inst.attr);
      Param *outer = module_.newParam(inst.type(), guard);
      inst.replaceAndRemove(outer);
      exportResult(*guard, inner, outer);
    }
    return inst.nest || isJump(inst);
  }

  void exportResult(Inst &guard, Value *inner, Param *outer) {
    guard.nest->results.push_back(outer);
    addYield(module_, guard.block(kThen), inner);
    addYield(module_, guard.block(kElse), module_.zero(inner->type()));
  }

  Jumps lowerInst(Inst &inst, unsigned guards, Block *&calmArm) {
    if (isJump(inst))
      return lowerJump(inst);
    if (inst.is(Op::Loop))
      return lowerLoop(inst, guards);
    if (inst.is(Op::Switch))
      return lowerSwitch(inst, guards);
    if (!inst.is(Op::If))
      return {};
    Jumps a = lowerBlock(inst.block(kThen), guards), b = lowerBlock(inst.block(kElse), guards);
    if (inst.nest->results.empty() && ((a.always && !b.any()) || (b.always && !a.any())))
      calmArm = &inst.block(a.always ? kElse : kThen);
    return {std::min(a.target, b.target), a.always && b.always};
  }

  Jumps lowerJump(Inst &jump) {
    builder_.moveBefore(jump);
    if (jump.operandCount())
      builder_.store(result_, jump.operand(0));
    unsigned target = scopes_.size();
    for (bool found = false; !found;) {
      Scope &scope = scopes_[--target];
      found =
          target == 0 || jump.is(Op::Break) || (jump.is(Op::Continue) && scope.kind == Op::Loop);
      builder_.store(scope.skip, module_.boolean(true));
      if (scope.exit && !jump.is(Op::Continue)) {
        builder_.store(scope.exit, module_.boolean(true));
        scope.exited = true;
      }
    }
    jump.remove();
    return {target, true};
  }

  Jumps leaveScope(unsigned target) {
    scopes_.pop_back();
    return {target < scopes_.size() ? target : kNoTarget};
  }

  // Whether the loop's step may run once more after a `break`. It may if it only changes variables
  // that are not used after the loop. That keeps the counter the same in all invocations, even when
  // they break at different times.
  bool isHarmless(Block &step, Inst &loop) {
    return !contains(step, [&](Inst &inst) {
      Inst *var = inst.is(Op::Store) ? match(inst.operand(0), Op::Var) : nullptr;
      if (var)
        return var->parent() != loop.parent() || lastSeen_.lookup(var) > lastSeen_.lookup(&loop) ||
               indexed_.contains(var);
      return info(inst.op).effect != Effect::Pure && !inst.is(Op::Load);
    });
  }

  Jumps lowerLoop(Inst &loop, unsigned guards) {
    Block &header = loop.block(kHeader), &body = loop.block(kBody), &step = loop.block(kStep);
    bool stepMayOverrun = isHarmless(step, loop);
    builder_.moveBefore(loop);
    Value *exit = flag();
    builder_.moveTo(header, header.begin());
    scopes_.push_back({Op::Loop, flag(), exit});
    lowerBlock(header, guards);
    unsigned target = lowerBlock(body, guards).target;

    builder_.moveToEnd(body);
    bool guardStep = scopes_.back().exited && !stepMayOverrun;
    Block &stepPlace = guardStep ? insertIf(isClear(exit))->block(kThen) : body;
    if (!step.empty()) {
      builder_.moveTo(step, step.begin());
      builder_.store(scopes_.back().skip, module_.boolean(false));
      target = std::min(target, lowerBlock(step, guards).target);
      if (Inst *yield = body.yield())
        yield->remove();
      moveAll(step, stepPlace);
      dropFrom(step, step.begin());
    }
    if (scopes_.back().exited)
      testExit(loop, exit);
    return leaveScope(target);
  }

  void testExit(Inst &loop, Value *exit) {
    Block &header = loop.block(kHeader), &body = loop.block(kBody);
    Inst &yield = *header.yield();
    Value *condition = yield.operand(0);
    if (contains(header, [](Inst &inst) { return hasEffect(inst) || inst.is(Op::Loop); })) {
      // The header must not run again after a break, so it moves into the body.
      builder_.moveTo(body, body.begin());
      Inst *test = insertIf(builder_.apply(Op::And, {condition, isClear(exit)}));
      test->block(kThen).splice(test->block(kThen).end(), body, std::next(test->getIterator()),
                                body.end());
      body.splice(body.begin(), header, header.begin(), header.beforeYield());
      builder_.moveToEnd(test->block(kElse));
      builder_.store(exit, module_.boolean(true));
      condition = module_.boolean(true);
    }
    builder_.moveBefore(yield);
    yield.setOperand(0, builder_.apply(Op::And, {condition, isClear(exit)}));
  }

  Value *matches(Value *selector, Block &block) {
    Value *any = module_.boolean(false);
    for (uint32_t label : block.labels)
      any = builder_.apply(
          Op::Or,
          {any, builder_.apply(Op::Eq, {selector, module_.integer(selector->type(), label)})});
    return any;
  }

  Jumps lowerSwitch(Inst &inst, unsigned guards) {
    builder_.moveBefore(inst);
    Value *skip = flag(), *anyMatch = module_.boolean(false), *fallsIn = nullptr;
    scopes_.push_back({Op::Switch, skip});
    Values entered;
    for (Block *block : inst.blocks())
      anyMatch = builder_.apply(Op::Or,
                                {anyMatch, entered.emplace_back(matches(inst.operand(0), *block))});

    unsigned target = kNoTarget;
    for (auto [block, condition] : llvm::zip(inst.blocks(), entered)) {
      builder_.moveBefore(inst);
      if (block->isDefault)
        condition = builder_.apply(Op::Or, {condition, builder_.apply(Op::Not, {anyMatch})});
      if (fallsIn)
        condition =
            builder_.apply(Op::Or, {condition, builder_.apply(Op::And, {fallsIn, isClear(skip)})});
      Block &arm = insertIf(condition)->block(kThen);
      moveAll(*block, arm);
      Jumps jumps = lowerBlock(arm, guards);
      target = std::min(target, jumps.target);
      fallsIn = jumps.always ? nullptr : condition;
    }
    inst.remove();
    return leaveScope(target);
  }

  Module &module_;
  Function &function_;
  Builder builder_;
  Value *result_ = nullptr;
  std::vector<Scope> scopes_;
  // When each variable was last used, and when each loop ended. Time counts the loops ended so far.
  llvm::DenseMap<Value *, unsigned> lastSeen_;
  llvm::DenseSet<Value *> indexed_; // variables that are also reached through an `access`
  unsigned clock_ = 0;
};

} // namespace

void lowerJumps(Module &module, Function &function) { JumpLowering(module, function).run(); }

} // namespace glslcl::ir
