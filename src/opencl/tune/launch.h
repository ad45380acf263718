// Turns the code of one invocation into that of a work-item. From here on the id instructions mean
// OpenCL's ids rather than GLSL's.
#pragma once

#include "opencl/tune/atomics.h"

#include <set>

namespace glslcl::opencl {

// Derives `local_id` and `group_id` from `global_id`, for a shader that may be regrouped.
bool deriveGroupIds(ir::Module &module, ir::Function &function);

// Needs an optimised `main`.
void launchBlocks(const Lowering &lowering, const Plan &plan, llvm::ArrayRef<AtomicTable> tables,
                  std::set<std::string> &remarks);

} // namespace glslcl::opencl
