// Rewrites of single instructions. All keep the result exactly, except that a zero may change sign
// where the shader is not `precise`.
#pragma once

#include "glsl/ir/builder.h"

namespace glslcl::ir {

// A simpler value for `inst`, built just before it, or null. Constants go to the right, and in
// integer sums to the outside, so that `(x + 1) + 2` and `(x + 2) + 1` become one value.
Value *fold(Module &module, Inst &inst);

} // namespace glslcl::ir
