// The order of the target-independent passes.
#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/passes/passes.h"
#include "glsl/ir/text/text.h"

namespace glslcl::ir {
namespace {

constexpr unsigned kMaxRounds = 4;

// A call can stay only if the callee is the same for every invocation that makes it.
bool dependsOnInvocation(const Function &function) {
  auto isPrivate = [](Value *value) {
    auto *global = dyn_cast<Global>(value);
    return global ? global->space == Space::Private
                  : isa<Param>(value) && value->type()->is(Type::Pointer) &&
                        !value->type()->element()->is(Type::Void);
  };
  return llvm::any_of(function.params, isPrivate) || contains(*function.body, [&](Inst &inst) {
           if (inst.is(Op::Call)) {
             auto *callee = cast<Function>(inst.operand(0));
             if (callee->body && dependsOnInvocation(*callee))
               return true;
           }
           return inst.is(Op::QuadRead) || inst.is(Op::GlobalId) || inst.is(Op::LocalId) ||
                  inst.is(Op::GroupId) || inst.is(Op::Barrier) ||
                  llvm::any_of(inst.operands(), isPrivate);
         });
}

void optimizeFunction(Module &module, Function &function, const OptimizeOptions &options) {
  auto done = [&](llvm::StringRef pass, bool changed = true) {
    if (options.verify)
      verifyAfter(module, pass);
    return changed;
  };
  bool hasLoops = contains(*function.body, [](Inst &inst) { return inst.is(Op::Loop); });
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
  // Unrolling makes indices constant, which frees arrays, which may fix another loop's bounds.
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
  inlineCalls(module, [](const Function &callee) {
    return !callee.neverInline || dependsOnInvocation(callee);
  });
  for (Function *function : module.functions)
    lowerJumps(module, *function);
  localizeGlobals(module);
  if (options.verify)
    verifyAfter(module, "inlineCalls and lowerJumps");
  for (Function *function : module.functions)
    optimizeFunction(module, *function, options);
  module.functions = calleesFirst(module);
}

} // namespace glslcl::ir
