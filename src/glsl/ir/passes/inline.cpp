// The call graph, and inlining.
#include "glsl/ir/limits.h"
#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/passes/clone.h"
#include "glsl/ir/passes/passes.h"

namespace glslcl::ir {
namespace {

class GrowthCheck {
public:
  struct Growth {
    uint64_t size = 0;
    unsigned depth = 0;
  };

  Growth visit(Function &function, unsigned calls, unsigned nesting) {
    if (auto known = growth_.find(&function); known != growth_.end())
      return known->second;
    if (calls > kMaxCallDepth)
      throw LimitError("calls nest deeper than the limit of " + std::to_string(kMaxCallDepth));
    Growth growth = measure(*function.body, calls, nesting);
    if (growth.size > kMaxInlinedSize)
      throw LimitError("with its calls inlined, '" + function.name.str() +
                       "' grows beyond the limit of " + std::to_string(kMaxInlinedSize) +
                       " instructions");

    return growth_[&function] = growth;
  }

private:
  Growth measure(Block &block, unsigned calls, unsigned nesting) {
    Growth total;
    auto add = [&](Growth part, unsigned levels) {
      total = {total.size + part.size, std::max(total.depth, part.depth + levels)};
    };
    checkDepth(nesting);
    for (Inst &inst : block) {
      ++total.size;
      for (Block *inner : inst.blocks())
        add(measure(*inner, calls, nesting + 1), 1);
      auto *callee = inst.is(Op::Call) ? cast<Function>(inst.operand(0)) : nullptr;
      if (callee && callee->body) {
        Growth growth = visit(*callee, calls + 1, nesting);
        add({callee->neverInline ? 0 : growth.size, growth.depth}, 0);
      }
    }
    checkDepth(nesting + total.depth);
    return total;
  }

  static void checkDepth(unsigned depth) {
    if (depth > kMaxBlockDepth)
      throw LimitError("with calls inlined, statements nest deeper than the limit of " +
                       std::to_string(kMaxBlockDepth));
  }

  llvm::DenseMap<Function *, Growth> growth_;
};

class Inliner {
public:
  Inliner(Module &module, llvm::function_ref<bool(const Function &)> wanted)
      : module_(module), wanted_(wanted) {}

  // Inlines from callers down to callees, so that the time taken is proportional to the size of the
  // result.
  void run(Function &function) {
    if (!visited_.insert(&function).second)
      return;
    walk(*function.body, {Op::Call}, [&](Inst &inst) {
      Builder builder(module_, inst);
      if (Value *result = expand(builder, inst, inst.operands()))
        inst.replaceAndRemove(result);
    });
    for (Function *callee : std::exchange(kept_, {}))
      run(*callee);
  }

private:
  Value *expand(Builder &builder, Inst &call, llvm::ArrayRef<Value *> operands) {
    if (!call.is(Op::Call))
      return nullptr;
    auto *callee = cast<Function>(operands[0]);
    if (callee->intrinsic)
      return builder.emit(callee->intrinsic->op, callee->type(), operands.drop_front(),
                          callee->intrinsic->attr);
    if (!callee->body)
      throw LimitError("'" + callee->name.str() + "' is called but never defined");
    auto [decision, isNew] = decisions_.try_emplace(callee);
    if (isNew && (decision->second = wanted_(*callee)))
      lowerJumps(module_, *callee);
    if (!decision->second) {
      kept_.push_back(callee);
      return nullptr;
    }
    Cloner cloner(builder);
    cloner.intercept = [&](Inst &inst, llvm::ArrayRef<Value *> mapped) {
      return expand(builder, inst, mapped);
    };
    for (auto [param, argument] : llvm::zip(callee->params, operands.drop_front()))
      cloner.map(param, argument);
    Values returned = cloner.copy(*callee->body);
    return returned.empty() ? module_.zero(callee->type()) : returned[0];
  }

  Module &module_;
  llvm::function_ref<bool(const Function &)> wanted_;
  llvm::DenseMap<Function *, bool> decisions_;
  llvm::DenseSet<Function *> visited_;
  std::vector<Function *> kept_;
};

std::vector<Function *> rootsOf(const Module &module) {
  if (Function *entry = module.entry())
    return {entry};
  std::vector<Function *> roots;
  llvm::copy_if(module.functions, std::back_inserter(roots),
                [](Function *function) { return function->body && !function->isBuiltin; });
  return roots;
}

void appendCalleesFirst(Function &function, llvm::DenseSet<Function *> &seen,
                        std::vector<Function *> &order) {
  if (!function.body || !seen.insert(&function).second)
    return;
  walk(*function.body, {Op::Call},
       [&](Inst &call) { appendCalleesFirst(*cast<Function>(call.operand(0)), seen, order); });
  order.push_back(&function);
}

} // namespace

void checkGrowth(const Module &module) {
  GrowthCheck check;
  for (Function *root : rootsOf(module))
    check.visit(*root, 0, 0);
}

std::vector<Function *> calleesFirst(const Module &module) {
  llvm::DenseSet<Function *> seen;
  std::vector<Function *> order;
  for (Function *root : rootsOf(module))
    appendCalleesFirst(*root, seen, order);
  return order;
}

void inlineCalls(Module &module, llvm::function_ref<bool(const Function &)> wanted) {
  checkGrowth(module);
  Inliner inliner(module, wanted);
  for (Function *root : rootsOf(module))
    inliner.run(*root);
  module.functions = calleesFirst(module);
}

} // namespace glslcl::ir
