// Evaluates operations on constants, both for sema's constant expressions and for folding in
// passes.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::ir {

// Null unless every operand is a constant and the operation depends on nothing else.
Constant *evaluate(Module &module, Op op, const Type *type, llvm::ArrayRef<Value *> operands,
                   uint64_t attr = 0);

// The same for scalars, without a module: an elementwise operation, a `select` or a `bitcast`. The
// bits beyond the type's width mean nothing.
uint64_t evaluateBits(Op op, const Type *type, llvm::ArrayRef<const Constant *> operands);

// Runs a function whose body has no control flow, only pure instructions and calls of other such
// functions. The math built-ins are like that. Returns null for any other function, or if an
// argument is not a constant.
Constant *evaluateCall(Module &module, const Function &function, llvm::ArrayRef<Value *> arguments);

// The scalar that leaves the other operand of Add, Mul, Min, Max, And, Or or Xor unchanged.
Constant *identityOf(Module &module, Op op, const Type *scalar);

// Graphics drivers flush a subnormal result to zero, and shaders rely on that.
uint32_t withoutSubnormal(uint32_t floatBits);

} // namespace glslcl::ir
