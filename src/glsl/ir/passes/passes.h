// Passes that know no target. Each needs valid IR and leaves valid IR.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::ir {

// Replaces each call to an intrinsic by its instruction, and each call that `wanted` accepts by the
// callee's body. Then drops the functions that `main` cannot reach.
void inlineCalls(Module &module, llvm::function_ref<bool(const Function &callee)> wanted);

// Leaves no `switch`, `break`, `continue` or loop step, and a `return` only as the last
// instruction. Needs a function without `discard`.
void lowerJumps(Module &module, Function &function);

} // namespace glslcl::ir
