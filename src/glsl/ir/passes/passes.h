// The passes that do not depend on the target. Each needs valid IR and leaves valid IR. Those that
// return a bool return whether they changed anything.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::ir {

// Throws LimitError if inlining all calls, as every driver will, would grow or nest too far.
void checkGrowth(const Module &module);

// The functions that `main` reaches, with callees before their callers and `main` last. Without a
// `main`, it starts from all of the shader's own functions. Run checkGrowth first.
std::vector<Function *> calleesFirst(const Module &module);

// Replaces each call to an intrinsic by its instruction, and each call that `wanted` accepts by the
// callee's body. Then drops the functions that `main` cannot reach.
void inlineCalls(Module &module, llvm::function_ref<bool(const Function &callee)> wanted);

// Leaves no `switch`, `break`, `continue` or loop step, and a `return` only as the last
// instruction. The passes below need that form.
void lowerJumps(Module &module, Function &function);

// Turns the private globals that only `main` uses into its variables.
void localizeGlobals(Module &module);

// Turns each variable that is only indexed by constants into one SSA value per scalar.
bool promoteVariables(Module &module, Function &function);

// Turns run-time indexing of small variables into selections, so that they can be promoted.
bool expandSmallIndexing(Module &module, Function &function);

// Leaves composite values only around calls and around memory, image and `bitcast` instructions.
void scalarize(Module &module, Function &function);

// Folds constants, identities and branches, and shares common subexpressions.
bool simplify(Module &module, Function &function);

bool removeDeadCode(Module &module, Function &function);

// The largest weight (see weightOf) that a loop may have once it is unrolled.
struct UnrollBudget {
  uint64_t indexing = 1024; // if it indexes images, arrays or tables
  uint64_t plain = 256;     // if it only computes
};

// Fully unrolls each loop with a constant trip count, if the result fits `budget`. A loop that
// indexes a variable needs only a small constant upper bound on its trip count.
bool unrollLoops(Module &module, Function &function, UnrollBudget budget);

struct OptimizeOptions {
  UnrollBudget unrollBudget;
  bool verify = false; // after every pass; a fault throws std::logic_error
  llvm::function_ref<void(llvm::StringRef pass)> afterPass = nullptr;
};
// All of the above, in order.
void optimize(Module &module, const OptimizeOptions &options = {});

// Throws std::logic_error, naming `pass`, unless the module is valid.
void verifyAfter(const Module &module, llvm::StringRef pass);

} // namespace glslcl::ir
