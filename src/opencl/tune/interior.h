// Builds a faster copy of the shader for the interior of an image. Away from the edges, bounds
// checks pass and clamps change nothing. Where a coordinate is a linear function of the
// invocation's id, the copy assumes the usual outcome and omits the check or clamp. A work-item
// tests the assumptions once for its whole block of invocations, and runs the general code if they
// fail.
#pragma once

#include "opencl/tune/plan.h"

namespace glslcl::opencl {

struct Interior {
  ir::Function *code;
  ir::Function *test; // returns whether `code` is right for the block that starts at `global_id`
};

// Guesses the usual outcome of each check. A wrong guess is safe, because `test` checks it: it only
// makes more blocks run the general code.
Interior findInterior(const Lowering &lowering, ir::Function &general, const Plan &plan);

} // namespace glslcl::opencl
