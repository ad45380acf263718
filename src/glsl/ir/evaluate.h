// The one evaluator, behind sema's constant expressions and the passes' folding.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::ir {

// Null unless every operand is a constant and the operation depends on nothing else.
Constant *evaluate(Module &module, Op op, const Type *type, llvm::ArrayRef<Value *> operands,
                   uint64_t attr = 0);

// Runs a function whose body is a straight line of pure instructions and calls to its like, as the
// math built-ins are. Null for any other function, or if an argument is not a constant.
Constant *evaluateCall(Module &module, const Function &function, llvm::ArrayRef<Value *> arguments);

} // namespace glslcl::ir
