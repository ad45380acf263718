// Optimises tables, which are constant arrays that all invocations share.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::opencl {

// Turns each array that is given a constant and never written again into a table, so that no
// invocation needs a copy of it. Needs code whose variables have not been lowered.
bool findTables(ir::Module &module);

// Marks the reads whose index differs between invocations, as in a look-up table. Constant memory
// would serve them one address at a time. Needs scalarized code without jumps.
void markScatteredReads(ir::Module &module, ir::Function &function);

} // namespace glslcl::opencl
