// Runs a shader that uses subgroups. A subgroup is either the lanes of one work-item or a warp of a
// GPU. In both cases explicit masks track the active invocations, so the code does not depend on
// how a driver or the hardware reconverges invocations after a branch.
#pragma once

#include "opencl/tune/lane_values.h"

#include <set>

namespace glslcl::opencl {

// Takes the place of choosePlan and launchBlocks. Needs an optimised `main`.
Launch launchSubgroups(const Lowering &lowering, std::set<std::string> &remarks);

// Builds one subgroup instruction for the lanes of a work-item.
void widenSubgroupOperation(LaneValues &values, ir::Inst &inst, const Packets &mask);
// Reduces the subgroup operations to `ballot`, `shuffle` of a uint and `subgroup_barrier`. Each
// gets the mask of active lanes as an extra operand.
void lowerToWarps(const Lowering &lowering);

// The arithmetic of a reduction or a scan.
struct Combining {
  Combining(ir::Module &module, const ir::Inst &inst, unsigned subgroupSize);

  ir::Op op;
  ir::Value *identity;
  unsigned cluster; // the lanes that are combined with one another
};

} // namespace glslcl::opencl
