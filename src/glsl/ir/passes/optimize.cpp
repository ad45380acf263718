// The order of the target-independent passes.
#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/passes/passes.h"
#include "glsl/ir/text/text.h"

namespace glslcl::ir {
namespace {

constexpr unsigned kMaxRounds = 4;

bool isPrivatePlace(Value *value) {
  if (auto *global = dyn_cast<Global>(value))
    return global->space == Space::Private;
  const Type *type = value->type();
  return isa<Param>(value) && type->is(Type::Pointer) && !type->element()->is(Type::Void);
}

// Finds the functions that must be inlined because they depend on which invocation calls them: they
// use its ids, its private variables, or operations that involve other invocations.
llvm::DenseSet<const Value *> dependentOnInvocation(const Module &module) {
  llvm::DenseSet<const Value *> found;
  auto depends = [&](Inst &inst) {
    const OpInfo &row = info(inst.op);
    return row.convergence != Alone || row.uniformity == AlongAxis || row.uniformity == PerGroup ||
           llvm::any_of(inst.operands(), [&](Value *operand) {
             return isa<Function>(operand) ? found.contains(operand) : isPrivatePlace(operand);
           });
  };
  for (Function *function : calleesFirst(module))
    if (llvm::any_of(function->params, isPrivatePlace) || contains(*function->body, depends))
      found.insert(function);
  return found;
}

void finishPass(const Module &module, llvm::StringRef pass, const OptimizeOptions &options) {
  if (options.afterPass)
    options.afterPass(pass);
  if (options.verify)
    verifyAfter(module, pass);
}

void optimizeFunction(Module &module, Function &function, const OptimizeOptions &options) {
  auto done = [&](llvm::StringRef pass, bool changed = true) {
    finishPass(module, pass, options);
    return changed;
  };
  bool hasLoops = function.body->mayHold({Op::Loop});
  auto clean = [&] {
    bool changed = done("simplify", simplify(module, function));
    done("removeDeadCode", removeDeadCode(module, function));
    if (changed && hasLoops) { // a second walk sees the loop parameters that became constant
      done("simplify", simplify(module, function));
      done("removeDeadCode", removeDeadCode(module, function));
    }
  };
  done("promoteVariables", promoteVariables(module, function));
  scalarize(module, function);
  done("scalarize");
  clean();
  // Unrolling makes indices constant. That lets arrays be promoted to values, which may in turn
  // make another loop's bounds constant.
  for (unsigned round = 0; round < kMaxRounds; ++round) {
    bool changed = done("promoteVariables", promoteVariables(module, function));
    changed |= hasLoops && done("unrollLoops", unrollLoops(module, function, options.unrollBudget));
    if (!changed)
      break;
    clean();
  }
  // Last, since it would hide the indices that unrolling can make constant.
  if (done("expandSmallIndexing", expandSmallIndexing(module, function))) {
    removeDeadCode(module, function);
    done("promoteVariables", promoteVariables(module, function));
    scalarize(module, function);
    clean();
  }
}

} // namespace

void verifyAfter(const Module &module, llvm::StringRef pass) {
  if (std::optional<std::string> fault = verify(module))
    throw std::logic_error("invalid IR after " + pass.str() + ": " + *fault);
}

void optimize(Module &module, const OptimizeOptions &options) {
  llvm::DenseSet<const Value *> dependent;
  if (llvm::any_of(module.functions, [](Function *function) { return function->neverInline; })) {
    checkGrowth(module);
    dependent = dependentOnInvocation(module);
  }
  // Scalarize straight-line functions, such as built-in formulas and image helpers, before inlining
  // them. That leaves far less dead code than scalarizing each inlined copy.
  for (Function *function : module.functions) {
    if (function->body &&
        !function->body->mayHold({Op::Var, Op::If, Op::Loop, Op::Switch, Op::Call})) {
      scalarize(module, *function);
      removeDeadCode(module, *function);
    }
  }
  inlineCalls(module, [&](const Function &callee) {
    return !callee.neverInline || dependent.contains(&callee);
  });
  for (Function *function : module.functions)
    lowerJumps(module, *function);
  localizeGlobals(module);
  finishPass(module, "lowerJumps", options);
  for (Function *function : module.functions)
    optimizeFunction(module, *function, options);
  module.functions = calleesFirst(module);
}

} // namespace glslcl::ir
