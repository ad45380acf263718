// Widens the code of one invocation, so that one work-item runs a block of neighbouring invocations
// in step. Each invocation of the block is called a lane. Where lanes take different branches,
// masks say which of them are active. This is legal because GLSL does not order invocations.
//
// Work that all lanes have in common is then done once, a texel that neighbouring lanes read is
// loaded once, and the four pixels of a quad lie in one work-item.
#pragma once

#include "glsl/ir/builder.h"
#include "opencl/tune/plan.h"

#include <set>

namespace glslcl::opencl {

// The value of a `global_id`, `local_id` or `group_id` in the block's first lane.
using FirstLaneIds = llvm::function_ref<ir::Value *(const ir::Inst &id)>;

// Builds the code of `body` for all lanes. `body` must be scalarized and use only raw accesses. If
// `activeLanes` is given, only that many lanes are active, counting from the first.
void widen(ir::Builder &builder, ir::Block &body, LaneShape shape, FirstLaneIds ids,
           std::set<std::string> &remarks, ir::Value *activeLanes = nullptr);

} // namespace glslcl::opencl
