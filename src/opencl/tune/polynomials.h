// Computes the elementary functions with plain arithmetic, which vectorises where a library call
// may not, and gives the same bits in a vector as alone. Each returns NaN for NaN, and gives the
// right limit at zero and at infinity.
#pragma once

#include "glsl/ir/expr.h"

namespace glslcl::opencl {

ir::Expr polynomialExp2(ir::Expr x);
ir::Expr polynomialLog2(ir::Expr x);
ir::Expr polynomialWave(ir::Expr x, bool cosine);
ir::Expr polynomialTangent(ir::Expr x);
ir::Expr polynomialArctangent(ir::Expr y, ir::Expr x);
// For asin, acos, and the hyperbolic functions and their inverses.
ir::Expr polynomialRelative(ir::Op op, ir::Expr x);
// An angle with the same sine and cosine, within two turns of zero unless it is huge.
ir::Expr withoutTurns(ir::Expr angle);

} // namespace glslcl::opencl
