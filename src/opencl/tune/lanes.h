// Lanes: one work-item runs a block of invocations in step, under masks where they diverge. GLSL
// leaves invocations unordered, so that is legal. Uniform work is done once; neighbours' taps
// become equal expressions; and a 2x2 quad lies within one work-item.
#pragma once

#include "glsl/ir/builder.h"
#include "opencl/tune/plan.h"

#include <set>

namespace glslcl::opencl {

// The value of a `global_id`, `local_id` or `group_id` in the block's first lane.
using FirstLaneIds = llvm::function_ref<ir::Value *(const ir::Inst &id)>;

// Builds the code of `body`, which is scalarized and has only raw memory, for all lanes.
// If there is a number of `activeLanes`, the lanes after those are idle.
void widen(ir::Builder &builder, ir::Block &body, LaneShape shape, FirstLaneIds ids,
           std::set<std::string> &remarks, ir::Value *activeLanes = nullptr);

} // namespace glslcl::opencl
