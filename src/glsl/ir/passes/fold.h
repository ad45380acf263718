// Simplifies single instructions. Every rewrite keeps the result exactly, except that a zero may
// change sign if the shader is not `precise`.
#pragma once

#include "glsl/ir/builder.h"

namespace glslcl::ir {

// Returns a simpler value for `inst`, built just before it, or null. Constants move to the right
// operand, and to the outermost addition of an integer sum, so that `(x + 1) + 2` and `(x + 2) + 1`
// become the same value.
Value *fold(Module &module, Inst &inst);

} // namespace glslcl::ir
