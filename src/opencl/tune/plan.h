// The cost model: how invocations are dealt out to work-items.
#pragma once

#include "opencl/lower/extent.h"

namespace glslcl::opencl {

// The block of invocations that a work-item runs in step.
struct LaneShape {
  unsigned x = 1, y = 1;
  bool vectors = false; // a row of lanes is one vector, rather than x scalars
  unsigned count() const { return x * y; }
};

struct Plan {
  LaneShape lanes;
  std::array<unsigned, 3> group = {1, 1, 1}; // work-items
  std::array<unsigned, 2> repeat = {1, 1};   // blocks that each runs, one after another
  bool keepsGroups = false;        // the shader can tell how it is grouped, so its work-groups stay
  bool quads = false;              // it takes derivatives, so lanes run even beyond the extent
  bool interior = false;           // blocks away from the edges get a path of their own
  std::vector<Shape> alternatives; // legal too, and worth timing against this one

  unsigned groupSize() const { return group[0] * group[1] * group[2]; }
};

// What a shader asks of the way it is launched.
struct Demands {
  bool groups = false; // more than the ids depends on which invocations share a work-group
  bool order = false;  // invocations may signal to each other through device memory
  bool quads = false;  // it takes derivatives
  bool subgroups = false;
};
Demands demandsOf(ir::Module &module);

// One invocation a work-item, in the declared groups.
Plan literalPlan(const ir::ShaderInfo &shader);
// One invocation, or one quad, a work-item. Unless the shader needs its own groups, any will do.
// Throws ir::LimitError if it does and the host cannot give them.
Plan hostedPlan(const Lowering &lowering, Demands demands);
// For optimised code. `hasTables` says that each work-group pays to set up and flush atomics.
Plan choosePlan(const Lowering &lowering, Demands demands, bool hasTables,
                std::vector<std::string> &remarks);

} // namespace glslcl::opencl
