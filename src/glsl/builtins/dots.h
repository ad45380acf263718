// Integer dot products, for GL_EXT_integer_dot_product and for the SPIR-V instructions behind it.
#pragma once

#include "glsl/ir/expr.h"

namespace glslcl::glsl {

// An integer vector, or a 32-bit word of four bytes. `isSigned` overrides what its type says.
struct DotOperand {
  ir::Expr value;
  bool isSigned;
};

// The low bits of the exact result. If there is an `addend`, adding it saturates.
ir::Expr dotProduct(DotOperand a, DotOperand b, ir::Scalar result, ir::Value *addend = nullptr);

} // namespace glslcl::glsl
