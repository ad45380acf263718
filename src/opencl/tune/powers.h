// Builds `pow` from cheaper operations. GLSL leaves it undefined for a negative base and for 0 to
// the power 0, but shaders rely on both, so these cases give what OpenCL's own `pow` gives.
#pragma once

#include "glsl/ir/expr.h"

namespace glslcl::opencl {

// Builds exp2, log2 and pow, either from the device's instructions or from polynomials.
struct Exponentials {
  bool asPolynomials;

  ir::Expr exp2(ir::Expr x) const;
  ir::Expr log2(ir::Expr x) const;
  // If `mustBeWhole`, a small whole power of a whole number is exact, even if neither is a
  // constant.
  ir::Expr pow(ir::Expr x, ir::Expr y, bool mustBeWhole) const;
};

} // namespace glslcl::opencl
