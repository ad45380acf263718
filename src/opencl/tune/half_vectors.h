// Puts operations on halves together again as vectors. A phone's GPU computes two or more halves in
// one instruction, but its driver cannot be trusted to find them among scalars.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::opencl {

// Joins runs of up to four like operations, none of which needs another. No result changes. It must
// run last, because the other passes look for scalars. It leaves dead `extract`s.
bool packHalves(ir::Module &module, ir::Function &function);

} // namespace glslcl::opencl
