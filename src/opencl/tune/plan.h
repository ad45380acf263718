// The cost model, which chooses how many invocations each work-item runs and how large a work-group
// is.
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
  std::array<unsigned, 2> repeat = {1, 1};   // blocks that a work-item runs, one after another
  bool keepsGroups = false; // the shader depends on its work-groups, so they stay as declared
  bool quads = false;       // it takes derivatives, so lanes run even beyond the extent
  bool interior = false;    // blocks away from the edges get a path of their own
  std::vector<Shape> alternatives; // legal too, and worth timing against this one

  unsigned groupSize() const { return group[0] * group[1] * group[2]; }
};

// The constraints that a shader puts on how it is launched.
struct Demands {
  bool groups = false; // it depends on which invocations share a group, beyond reading ids
  bool order = false;  // invocations may signal to each other through device memory
  bool quads = false;  // it takes derivatives
  bool subgroups = false;
};
Demands demandsOf(ir::Module &module);

// A plan in which each work-item runs one invocation, in the work-groups that the shader declares.
Plan literalPlan(const ir::ShaderInfo &shader);
// A plan for a hosted kernel, in which each work-item runs one invocation or one quad. Any size of
// work-group will do, unless the shader needs its own. Throws ir::LimitError if it does and the
// host cannot launch them.
Plan hostedPlan(const Lowering &lowering, Demands demands);
// Chooses the plan for optimised code. `hasTables` says that each work-group has the extra cost of
// clearing and flushing the tables of atomics.h.
Plan choosePlan(const Lowering &lowering, Demands demands, bool hasTables,
                std::vector<std::string> &remarks);

} // namespace glslcl::opencl
