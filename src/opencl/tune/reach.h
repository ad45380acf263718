// Finds the images that each invocation accesses only at its own texel, the one at its global id.
// Two shaders that pass data only through such images can be fused into one kernel.
#pragma once

#include "opencl/lower/lower.h"

namespace glslcl::opencl {

struct Reach {
  // For each resource.
  std::vector<bool> isPointwise; // every read takes exactly the invocation's own texel
  std::vector<bool> isFilled;    // every invocation stores its own texel, and touches no other
  uint64_t weight = 0;           // the number of instructions
};

// Must run after alignTaps and before lowerHandles. It also simplifies the code.
Reach findReach(const Lowering &lowering);

} // namespace glslcl::opencl
