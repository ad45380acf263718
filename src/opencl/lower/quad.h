// What a fragment shader's invocations need of each other, and of the code around them: derivatives
// within a 2x2 quad, helper invocations, and `discard`.
#pragma once

#include "opencl/lower/code.h"
#include "opencl/lower/lower.h"

namespace glslcl::opencl {

Expr derivative(Code &code, Value *value, uint64_t flags); // DerivativeFlag bits
Expr anyInQuad(Code &code, Value *condition);
// Whether it is a texture instruction that works out its own level of detail.
bool takesDerivatives(const ir::Inst &inst);

// Private bools that the code around the shader sets and reads; null where there is no need.
struct InvocationFlags {
  ir::Global *isHelper = nullptr;  // whole quads must run, and this keeps a pixel from writing
  ir::Global *discarded = nullptr; // set by `discard`, after which every function returns
  bool writesMemory = false;
  bool demotes = false; // the shader itself may set isHelper
};

// Leaves no `derivative`, `discard`, `demote` or `is_helper`, and implicit levels of detail only
// where they matter.
InvocationFlags lowerQuadOperations(Lowering &lowering);

} // namespace glslcl::opencl
