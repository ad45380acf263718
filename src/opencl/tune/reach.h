// Finds the images that an invocation touches only at its own texel, the one that its global id
// names. Passes that meet only there can run as one kernel.
#pragma once

#include "opencl/lower/lower.h"

namespace glslcl::opencl {

struct Reach {
  // For each resource.
  std::vector<bool> isPointwise; // every read takes exactly the invocation's own texel
  std::vector<bool> isFilled;    // every invocation stores its own texel, and touches no other
  uint64_t weight = 0;           // the number of instructions
};

// Needs code that still has its handles, after alignTaps. Simplifies it.
Reach findReach(const Lowering &lowering);

} // namespace glslcl::opencl
