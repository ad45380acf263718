// Turns variables into SSA values, with one value for each scalar (leaf) of a variable.
#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/passes/passes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace glslcl::ir {
namespace {

constexpr uint64_t kMaxPromotedLeaves = 512;
constexpr uint64_t kMaxSelectedLeaves = 16;

unsigned firstLeafOf(const Type *type, unsigned index) {
  if (!type->is(Type::Struct))
    return index * type->element()->leafCount();
  unsigned leaves = 0;
  for (const Field &field : type->fields().take_front(index))
    leaves += field.type->leafCount();
  return leaves;
}

class Promotion {
public:
  Promotion(Module &module, Function &function)
      : module_(module), builder_(module, *function.body) {}

  bool run(Block &body) {
    if (body.mayHold({Op::Var}))
      findCandidates(body);
    if (!firstLeaf_.empty())
      rewrite(body);
    return !firstLeaf_.empty();
  }

private:
  using Changes = llvm::MapVector<unsigned, Value *>;

  static bool keepsPromotable(Inst &user, unsigned operand) {
    if (operand != 0)
      return false;
    if (!user.is(Op::Access))
      return user.is(Op::Load) || user.is(Op::Store);
    std::optional<int64_t> index = constantInt(user.operand(1));
    return index && uint64_t(*index) < user.operand(0)->type()->element()->count();
  }

  void findCandidates(Block &body) {
    llvm::DenseSet<Value *> pinned;
    walk(body, [&](Inst &inst) {
      for (unsigned i = 0; i < inst.operandCount(); ++i)
        if (inst.operand(i)->type()->is(Type::Pointer) && !keepsPromotable(inst, i))
          pinned.insert(rootOf(inst.operand(i)));
    });
    walk(body, {Op::Var, Op::Access}, [&](Inst &inst) {
      if (inst.is(Op::Var) && !pinned.contains(&inst) && leavesAt(&inst) <= kMaxPromotedLeaves) {
        firstLeaf_[&inst] = current_.size();
        current_.resize(current_.size() + leavesAt(&inst));
        names_.resize(current_.size(), inst.name);
      } else if (inst.is(Op::Access) && firstLeaf_.count(inst.operand(0))) {
        unsigned leaf =
            firstLeaf_[inst.operand(0)] + firstLeafOf(inst.operand(0)->type()->element(),
                                                      cast<Constant>(inst.operand(1))->bits());
        firstLeaf_[&inst] = leaf;
      }
    });
  }

  static uint64_t leavesAt(Value *pointer) { return pointer->type()->element()->leafCount(); }

  void set(unsigned leaf, Value *value) {
    module_.spend(4);
    undo_.emplace_back(leaf, std::exchange(current_[leaf], value));
  }

  void assign(Value *pointer, Value *value) {
    Values leaves;
    appendLeaves(builder_, value, leaves);
    unsigned leaf = firstLeaf_[pointer];
    for (Value *part : leaves)
      set(leaf++, part);
  }

  // Rewrites a block and returns the values that it assigned to outer variables. `current_` is then
  // restored to its state before the block.
  Changes rewriteAside(Block &block) {
    size_t mark = undo_.size();
    rewrite(block);
    Changes changes;
    for (size_t i = mark; i < undo_.size(); ++i)
      changes.insert({undo_[i].first, current_[undo_[i].first]});
    rollBack(mark);
    changes.remove_if([&](auto &change) { return !current_[change.first]; });
    return changes;
  }

  Value *after(const Changes &changes, unsigned leaf) const {
    Value *changed = changes.lookup(leaf);
    return changed ? changed : current_[leaf];
  }

  void bindParam(unsigned leaf, Inst &owner, llvm::SmallVectorImpl<Param *> &list) {
    set(leaf, list.emplace_back(module_.newParam(current_[leaf]->type(), &owner)));
    list.back()->name = names_[leaf];
  }

  void rewriteIf(Inst &inst) {
    Changes onTrue = rewriteAside(inst.block(kThen)), onFalse = rewriteAside(inst.block(kElse));
    Changes either = onTrue;
    for (auto &change : onFalse)
      either.insert(change);
    for (unsigned leaf : llvm::make_first_range(either)) {
      addYield(module_, inst.block(kThen), after(onTrue, leaf));
      addYield(module_, inst.block(kElse), after(onFalse, leaf));
      bindParam(leaf, inst, inst.nest->results);
    }
  }

  // Finds the leaves that a loop's block assigns. A store is visited once for each loop around it,
  // so the work counts against the limit on instructions.
  void findCarried(Block &block, llvm::SetVector<unsigned> &carried) {
    walk(block, {Op::Store}, [&](Inst &store) {
      auto first = firstLeaf_.find(store.operand(0));
      uint64_t leaves = first == firstLeaf_.end() ? 0 : leavesAt(store.operand(0));
      module_.spend(2 + leaves);
      for (unsigned i = 0; i < leaves; ++i)
        if (current_[first->second + i])
          carried.insert(first->second + i);
    });
  }

  void rewriteLoop(Inst &loop) {
    llvm::SetVector<unsigned> carried;
    for (Block *block : loop.blocks())
      findCarried(*block, carried);
    for (unsigned leaf : carried) {
      loop.addOperand(module_, current_[leaf]);
      bindParam(leaf, loop, loop.nest->params);
    }
    size_t mark = undo_.size();
    rewrite(loop.block(kHeader));
    Changes next = rewriteAside(loop.block(kBody));
    for (unsigned leaf : carried) {
      addYield(module_, loop.block(kHeader), current_[leaf]);
      addYield(module_, loop.block(kBody), after(next, leaf));
    }
    rollBack(mark);
    for (unsigned leaf : carried)
      bindParam(leaf, loop, loop.nest->results);
  }

  void rollBack(size_t mark) {
    for (; undo_.size() > mark; undo_.pop_back())
      current_[undo_.back().first] = undo_.back().second;
  }

  void rewrite(Block &block) {
    for (Inst &inst : llvm::make_early_inc_range(block)) {
      builder_.moveBefore(inst);
      if (inst.is(Op::If)) {
        rewriteIf(inst);
      } else if (inst.is(Op::Loop)) {
        rewriteLoop(inst);
      } else if (firstLeaf_.count(&inst)) {
        if (inst.is(Op::Var))
          assign(&inst, module_.zero(inst.type()->element()));
        inst.remove();
      } else if (inst.is(Op::Load) && firstLeaf_.count(inst.operand(0))) {
        auto leaves = llvm::ArrayRef<Value *>(current_).drop_front(firstLeaf_[inst.operand(0)]);
        inst.replaceAndRemove(takeLeaves(builder_, inst.type(), leaves));
      } else if (inst.is(Op::Store) && firstLeaf_.count(inst.operand(0))) {
        assign(inst.operand(0), inst.operand(1));
        inst.remove();
      }
    }
  }

  Module &module_;
  Builder builder_;
  llvm::DenseMap<Value *, unsigned> firstLeaf_; // of each pointer into a promoted variable
  std::vector<Value *> current_;                // null outside the variable's scope
  std::vector<llvm::StringRef> names_;
  std::vector<std::pair<unsigned, Value *>> undo_;
};

// Calls `visit` for each place that `pointer` may name, with the condition under which it does.
void forEachPlace(Builder &builder, Value *pointer,
                  llvm::function_ref<void(Value *place, Value *condition)> visit) {
  Inst *access = match(pointer, Op::Access);
  if (!access)
    return visit(pointer, builder.module.boolean(true));
  Value *index = access->operand(1);
  forEachPlace(builder, access->operand(0), [&](Value *outer, Value *condition) {
    if (isa<Constant>(index))
      return visit(builder.access(outer, index), condition);
    for (unsigned i = 0; i < outer->type()->element()->count(); ++i) {
      Value *chosen = builder.apply(Op::Eq, {index, builder.module.integer(index->type(), i)});
      Value *both = builder.apply(Op::And, {condition, chosen});
      visit(builder.access(outer, i), both);
    }
  });
}

bool isSmallDynamicPlace(Value *pointer) {
  bool dynamic = false;
  for (; Inst *access = match(pointer, Op::Access); pointer = access->operand(0))
    dynamic |= !isa<Constant>(access->operand(1));
  return dynamic && match(pointer, Op::Var) &&
         pointer->type()->element()->leafCount() <= kMaxSelectedLeaves;
}

} // namespace

bool promoteVariables(Module &module, Function &function) {
  return Promotion(module, function).run(*function.body);
}

bool expandSmallIndexing(Module &module, Function &function) {
  bool changed = false;
  if (!function.body->mayHold({Op::Var}))
    return false;
  walk(*function.body, {Op::Load, Op::Store}, [&](Inst &inst) {
    if (!isSmallDynamicPlace(inst.operand(0)))
      return;
    Builder builder(module, inst);
    Value *loaded = nullptr;
    forEachPlace(builder, inst.operand(0), [&](Value *place, Value *condition) {
      Value *old = builder.load(place);
      if (inst.is(Op::Store))
        builder.store(place, builder.select(condition, inst.operand(1), old));
      else
        loaded = loaded ? builder.select(condition, old, loaded) : old;
    });
    inst.replaceAndRemove(loaded);
    changed = true;
  });
  return changed;
}

void localizeGlobals(Module &module) {
  Function *entry = module.entry();
  if (!entry)
    return;
  llvm::DenseSet<Value *> usedElsewhere;
  for (Function *function : module.functions)
    if (function != entry && function->body)
      walk(*function->body, [&](Inst &inst) {
        usedElsewhere.insert(inst.operands().begin(), inst.operands().end());
      });
  Builder builder(module, *entry->body);
  builder.moveTo(*entry->body, entry->body->begin());
  llvm::erase_if(module.globals, [&](Global *global) {
    if (global->space != Space::Private || usedElsewhere.contains(global))
      return false;
    Inst *var = builder.var(global->valueType(), global->name);
    if (global->initializer)
      builder.store(var, global->initializer);
    global->replaceWith(var);
    return true;
  });
}

} // namespace glslcl::ir
