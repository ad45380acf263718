// The interior path. Bounds checks and edge clamps of affine coordinates come out the same way
// almost everywhere, so a copy of the code assumes them, and one test a block says if it may run.
#pragma once

#include "opencl/tune/plan.h"

namespace glslcl::opencl {

struct Interior {
  ir::Function *code;
  ir::Function *test; // returns whether `code` is right for the block that starts at `global_id`
};

// Any guess is safe, since the test checks it; a bad one only sends blocks down the general path.
Interior findInterior(const Lowering &lowering, ir::Function &general, const Plan &plan);

} // namespace glslcl::opencl
