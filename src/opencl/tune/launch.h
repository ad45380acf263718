// Turns the code of one invocation into that of a work-item. From here on the id instructions mean
// OpenCL's ids rather than GLSL's.
#pragma once

#include "opencl/tune/atomics.h"

#include <set>

namespace glslcl::opencl {

// Computes `local_id` and `group_id` from `global_id`, so that the shader's work-groups need not be
// OpenCL's.
bool deriveGroupIds(ir::Module &module, ir::Function &function);

// Rewrites `main` to run the blocks of invocations that `plan` gives each work-item. `main` must be
// optimised.
void launchBlocks(const Lowering &lowering, const Plan &plan, llvm::ArrayRef<AtomicTable> tables,
                  std::set<std::string> &remarks);

} // namespace glslcl::opencl
