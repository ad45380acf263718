// How large a subgroup is, and the values of its built-in variables.
#pragma once

#include "glsl/ir/system_values.h"
#include "opencl/lower/code.h"
#include "opencl/lower/lower.h"

namespace glslcl::opencl {

// The same for every kernel of a program, however it is optimised or specialised.
unsigned subgroupSizeOf(const KernelOptions &options, ir::Stage stage);
// Whether a subgroup is a warp of work-items. Otherwise it is the lanes of one work-item.
bool subgroupsAreWarps(const KernelOptions &options, ir::Stage stage);

// The invocations of a compute shader fill its subgroups in the order of this index.
Expr localIndexOf(Code &code);
Value *subgroupInput(Code &code, unsigned size, ir::SubgroupInput input);

// Leaves no `subgroup_size`.
void foldSubgroupSize(const Lowering &lowering);

} // namespace glslcl::opencl
