// Runs a shader that uses subgroups. They are the lanes of one work-item, or the warps of a GPU.
// Either way the active invocations are tracked as masks, so nothing rests on how a driver's
// compiler or hardware brings diverged invocations together again.
#pragma once

#include "opencl/tune/lane_values.h"

#include <set>

namespace glslcl::opencl {

// Takes the place of choosePlan and launchBlocks. Needs an optimised `main`.
Launch launchSubgroups(const Lowering &lowering, std::set<std::string> &remarks);

// Builds one subgroup instruction for the lanes of a work-item.
void widenSubgroupOperation(LaneValues &values, ir::Inst &inst, const Packets &mask);
// Leaves only `ballot`, `shuffle` of a uint and `subgroup_barrier`, each with its active lanes.
void lowerToWarps(const Lowering &lowering);

// The arithmetic of a reduction or a scan.
struct Combining {
  Combining(ir::Module &module, const ir::Inst &inst, unsigned subgroupSize);

  ir::Op op;
  ir::Value *identity;
  unsigned cluster; // the lanes that are combined with one another
};

} // namespace glslcl::opencl
