// Reads of constant tables on a GPU.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::opencl {

// Marks the reads whose index differs between invocations, as in a look-up table. Constant memory
// would serve them one address at a time. Needs scalarized code without jumps.
void markScatteredReads(ir::Module &module, ir::Function &function);

} // namespace glslcl::opencl
