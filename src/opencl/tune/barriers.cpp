#include "opencl/tune/barriers.h"

#include "glsl/ir/expr.h"
#include "glsl/ir/limits.h"
#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/passes/passes.h"
#include "glsl/ir/text/text.h"
#include "glsl/ir/views.h"

namespace glslcl::opencl {

using namespace ir;

namespace {

constexpr unsigned kMostGuardedBarriers = 3;

// Finds which values may differ within a work-group, and which branches and loops hold a barrier.
class GroupAnalysis {
public:
  GroupAnalysis(const Module &module, Block &body) : module_(module) {
    walk(body, {Op::Barrier}, [&](Inst &barrier) {
      for (Inst *owner = barrier.parent()->owner(); owner && holders_.insert(owner).second;)
        owner = owner->parent()->owner();
    });
    for (size_t known = ~size_t{0}; !holders_.empty() && known != divergent_.size();) {
      known = divergent_.size();
      visit(body, false);
    }
  }

  bool holdsBarrier(Inst &inst) const { return holders_.contains(&inst); }
  bool diverges(Inst &nest) const { return divergent_.contains(&nest); }
  bool hasManyGuards() const {
    return llvm::count_if(holders_, [](Inst *inst) { return inst->is(Op::If); }) >
           kMostGuardedBarriers;
  }
  bool findsWork() const {
    return hasManyGuards() || llvm::any_of(holders_, [&](Inst *inst) { return diverges(*inst); });
  }

private:
  void inherit(llvm::ArrayRef<Param *> params, llvm::ArrayRef<Value *> values, bool always) {
    for (auto [param, value] : llvm::zip(params, values))
      if (always || divergent_.contains(value))
        divergent_.insert(param);
  }

  // `masked` says that some invocations may run the block with its side effects disabled. They skip
  // stores, and loops without a barrier, so they may see different values afterwards.
  void visit(Block &block, bool masked) {
    for (Inst &inst : block) {
      if (inst.nest &&
          divergent_.contains(inst.is(Op::If) ? Branch(inst).condition() : Loop(inst).condition()))
        divergent_.insert(&inst);
      if (inst.is(Op::If)) {
        for (Block *arm : inst.blocks()) {
          visit(*arm, masked || diverges(inst));
          inherit(inst.nest->results, arm->yields(), diverges(inst));
        }
      } else if (inst.is(Op::Loop)) {
        inherit(inst.nest->params, inst.operands(), false);
        visit(inst.block(kHeader), masked || diverges(inst));
        visit(inst.block(kBody), masked || diverges(inst));
        inherit(inst.nest->params, inst.block(kBody).yields(), false);
        inherit(inst.nest->results, Loop(inst).exitValues(),
                diverges(inst) || (masked && !holdsBarrier(inst)));
      } else if (differsByItself(inst, masked) ||
                 llvm::any_of(inst.operands(), [&](Value *v) { return divergent_.contains(v); })) {
        divergent_.insert(&inst);
      }
    }
  }

  bool differsByItself(Inst &inst, bool masked) const {
    const OpInfo &row = info(inst.op);
    if (row.uniformity == AlongAxis)
      return module_.shader.localSize[inst.attr] > 1;
    if (!inst.is(Op::Read))
      return row.uniformity == Divergent || row.effect != Effect::Pure;
    auto *memory = dyn_cast<Global>(RawAccess(inst).memory());
    return !memory || isVolatile(inst) || (masked && module_.mayWriteTo(*memory));
  }

  const Module &module_;
  llvm::DenseSet<Inst *> holders_;
  llvm::DenseSet<const Value *> divergent_; // values, and the branches and loops that test one
};

// Tests whether a condition holds in any invocation of the group. Successive votes rotate through
// three words of shared memory, and each clears the word that the next will use. A vote therefore
// needs only one barrier.
class GroupVote {
public:
  explicit GroupVote(Builder &builder)
      : builder_(builder), module_(builder.module),
        words_(module_.addGlobal("vote", module_.types.array(module_.types.u32(), kWords),
                                 Space::Shared)) {
    meet(); // an earlier run through this code may still be reading
    set(module_.u32(0), module_.boolean(true), 0);
    meet();
  }

  static Expr after(Expr turn) {
    Expr next = turn + 1;
    return select(equal(turn, kWords - 1), 0, next);
  }

  Expr any(Value *condition, Value *turn) {
    set(turn, condition, 1);
    set(after({builder_, turn}), module_.boolean(true), 0);
    meet();
    Value *word =
        builder_.read(module_.types.u32(), words_, module_.u32(0), turn, module_.boolean(true));
    return notEqual(Expr(builder_, word), 0);
  }

private:
  static constexpr unsigned kWords = 3;

  void meet() { builder_.insert(Op::Barrier, module_.types.voidType(), {}); }
  void set(Value *word, Value *condition, unsigned value) {
    builder_.write(words_, module_.u32(0), word, condition, module_.u32(value));
  }

  Builder &builder_;
  Module &module_;
  Global *words_;
};

class BarrierMover {
public:
  BarrierMover(Module &module, Block &body, const GroupAnalysis &analysis)
      : module_(module), builder_(module, body), analysis_(analysis),
        flattensAll_(analysis.hasManyGuards()), always_(module.boolean(true)) {}

  void run(Block &body) { mask(body, {always_, always_}); }

private:
  // Whether this invocation really runs the code, and whether any in the group does.
  struct Active {
    Value *own;
    Value *any; // null if only a vote can tell
  };

  Value *both(Value *a, Value *b) {
    return a == always_ ? b : b == always_ ? a : builder_.apply(Op::And, {a, b});
  }

  // Disables the block's side effects in the invocations that are not active.
  void mask(Block &block, Active active) {
    for (Inst &inst : llvm::make_early_inc_range(block)) {
      builder_.moveBefore(inst);
      if (inst.is(Op::If)) {
        maskIf(inst, active);
      } else if (inst.is(Op::Loop)) {
        maskLoop(inst, active);
      } else if (inst.is(Op::Write) || inst.is(Op::Update)) {
        inst.setOperand(RawAccess::kPredicate, both(active.own, RawAccess(inst).predicate()));
      } else if (active.own != always_ && !inst.is(Op::Barrier) && !inst.is(Op::MemoryBarrier) &&
                 !inst.is(Op::Read) && (hasEffect(inst) || info(inst.op).convergence != Alone)) {
        guard(inst, active.own);
      }
    }
  }

  void guard(Inst &inst, Value *condition) {
    auto twin = [&] { return builder_.insert(inst.op, inst.type(), inst.operands(), inst.attr); };
    if (!inst.type()->is(Type::Void))
      return inst.replaceAndRemove(
          builder_.ifValue(condition, twin, [&] { return module_.zero(inst.type()); }));
    builder_.ifThen(condition, [&] { twin(); });
    inst.remove();
  }

  void maskIf(Inst &inst, Active active) {
    const bool diverges = analysis_.diverges(inst);
    if (!analysis_.holdsBarrier(inst) || (!diverges && !flattensAll_)) {
      for (Block *arm : inst.blocks())
        if (active.own != always_ || analysis_.holdsBarrier(inst))
          mask(*arm, active);
      return;
    }
    Expr condition(builder_, Branch(inst).condition());
    for (unsigned side : {kThen, kElse}) {
      builder_.moveBefore(inst);
      Value *taken = side == kThen ? condition : !condition;
      Block &arm = inst.block(side);
      mask(arm,
           {both(active.own, taken), active.any && !diverges ? both(active.any, taken) : nullptr});
      inst.parent()->splice(inst.getIterator(), arm, arm.begin(), arm.beforeYield());
    }
    builder_.moveBefore(inst);
    for (auto [result, a, b] :
         llvm::zip(inst.nest->results, inst.block(kThen).yields(), inst.block(kElse).yields()))
      result->replaceWith(builder_.select(condition, a, b));
    inst.remove();
  }

  void maskLoop(Inst &loop, Active active) {
    const bool meets = analysis_.holdsBarrier(loop);
    if (!meets && active.own == always_)
      return;
    if (meets && analysis_.diverges(loop))
      return voteOnEachPass(loop, active.own);
    // Skip the loop if no invocation is active, because it might then never end.
    if (meets && !active.any)
      active.any = GroupVote(builder_).any(active.own, module_.u32(0));
    Inst &test = *loop.block(kHeader).yield();
    mask(loop.block(kHeader), active);
    builder_.moveBefore(test);
    test.setOperand(0, both(meets ? active.any : active.own, test.operand(0)));
    mask(loop.block(kBody), {meets ? active.own : always_, always_});
  }

  // Adds a parameter to the loop. The caller must add its next value.
  Param *carry(Inst &loop, Value *first) {
    loop.addOperand(module_, first);
    return loop.nest->params.emplace_back(module_.newParam(first->type(), &loop));
  }

  // An invocation that has left the loop keeps the results that it had then.
  void voteOnEachPass(Inst &loop, Value *entered) {
    GroupVote vote(builder_);
    Block &header = loop.block(kHeader), &body = loop.block(kBody);
    Inst &test = *header.yield();
    Value *running = carry(loop, entered), *turn = carry(loop, module_.u32(0));
    mask(header, {running, nullptr});
    builder_.moveBefore(test);
    Values next{both(running, test.operand(0)), GroupVote::after({builder_, turn})};
    for (unsigned i = 1; i < test.operandCount(); ++i) {
      Value *kept = carry(loop, module_.zero(test.operand(i)->type()));
      test.setOperand(i, next.emplace_back(builder_.select(running, test.operand(i), kept)));
    }
    test.setOperand(0, vote.any(next[0], turn));
    mask(body, {next[0], always_});
    for (Value *value : next)
      addYield(module_, body, value);
  }

  Module &module_;
  Builder builder_;
  const GroupAnalysis &analysis_;
  bool flattensAll_;
  Value *always_;
};

// Whether a barrier lies in a branch or a loop, or follows one that may return. It needs no
// optimised code, and so clears most shaders quickly.
bool mayGuardBarrier(const Module &module) {
  llvm::DenseSet<const Value *> holders;
  const auto meets = [&](Inst &inst) {
    return inst.is(Op::Barrier) || (inst.is(Op::Call) && holders.contains(inst.operand(0)));
  };
  const auto returns = [](Inst &inst) { return inst.is(Op::Return); };
  for (Function *function : module.functions) {
    bool mayHaveReturned = false;
    for (Inst &inst : *function->body) {
      if (contains(inst, meets)) {
        if (inst.nest || mayHaveReturned)
          return true;
        holders.insert(function);
      }
      mayHaveReturned = mayHaveReturned || contains(inst, returns);
    }
  }
  return false;
}

} // namespace

bool convergeBarriers(Module &module, Function &function) {
  const GroupAnalysis analysis(module, *function.body);
  if (!analysis.findsWork())
    return false;
  BarrierMover(module, *function.body, analysis).run(*function.body);
  return true;
}

bool needsBarriersMoved(const Module &module) {
  const auto hasBarrier = [](Function *function) { return function->body->mayHold({Op::Barrier}); };
  if (llvm::none_of(module.functions, hasBarrier) || !mayGuardBarrier(module))
    return false;
  const ParseResult copy = parse(print(module));
  if (!copy.module)
    throw LimitError(copy.error);
  optimize(*copy.module);
  return GroupAnalysis(*copy.module, *copy.module->entry()->body).findsWork();
}

void removeBarriers(Module &module) {
  walk(module, OpSet{Op::Barrier}, [](Inst &barrier) { barrier.remove(); });
}

} // namespace glslcl::opencl
