// Functions of one float as plain arithmetic, which vectorises where a library call may not.
#pragma once

#include "glsl/ir/expr.h"

namespace glslcl::opencl {

ir::Expr polynomialExp2(ir::Expr x);
ir::Expr polynomialLog2(ir::Expr x);
ir::Expr polynomialWave(ir::Expr x, bool cosine);
ir::Expr widenHalf(ir::Expr bits); // exact

} // namespace glslcl::opencl
