// Computes exp2, log2, sin, cos, tan and atan with plain arithmetic, which vectorises where a
// library call may not. Each returns NaN for NaN, and gives the right limit at zero and at
// infinity.
#pragma once

#include "glsl/ir/expr.h"

namespace glslcl::opencl {

ir::Expr polynomialExp2(ir::Expr x);
ir::Expr polynomialLog2(ir::Expr x);
ir::Expr polynomialWave(ir::Expr x, bool cosine);
ir::Expr polynomialTangent(ir::Expr x);
ir::Expr polynomialArctangent(ir::Expr y, ir::Expr x);
// An angle with the same sine and cosine, within two turns of zero unless it is huge.
ir::Expr withoutTurns(ir::Expr angle);

} // namespace glslcl::opencl
