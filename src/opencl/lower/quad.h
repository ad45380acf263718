// Lowers derivatives, helper invocations and `discard` in a fragment shader. Derivatives need the
// values of the other pixels in a quad, which is a 2x2 block of pixels.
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
  // True in a pixel that runs only to complete its quad, and so must not write.
  ir::Global *isHelper = nullptr;
  ir::Global *discarded = nullptr; // set by `discard`, after which every function returns
  bool writesMemory = false;
  bool demotes = false; // the shader itself may set isHelper
};

// Leaves no `derivative`, `discard`, `demote` or `is_helper`. A sample keeps its implicit level of
// detail only if that can change the result.
InvocationFlags lowerQuadOperations(Lowering &lowering);

} // namespace glslcl::opencl
