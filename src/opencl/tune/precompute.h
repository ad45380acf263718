// Moves arithmetic that depends only on uniforms, such as a camera that follows the time, from the
// kernel to the host. Unlike a known word, this suits a uniform that changes with every frame.
#pragma once

#include "opencl/lower/lower.h"

namespace glslcl::opencl {

// Replaces up to `mostWords` values by reads just beyond the parameter block, and returns how to
// compute them. Needs scalarized code.
Precomputation precompute(const Lowering &lowering, size_t mostWords);

} // namespace glslcl::opencl
