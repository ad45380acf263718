// Makes every invocation of a work-group reach every barrier, as OpenCL demands. GLSL demands it
// too, but shaders commonly return early at a picture's edge, and graphics drivers allow that.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::opencl {

// Moves barriers out of branches that only some invocations take. The other invocations then run
// the branch too, with its side effects disabled. A loop with a barrier runs until the last
// invocation has left it. If many uniform branches hold barriers, those are treated in the same
// way, because each one doubles PoCL's build time. Needs an optimised function without variables.
bool convergeBarriers(ir::Module &module, ir::Function &function);

// Whether convergeBarriers would change the module once it is optimised. The module must be
// lowered, with callees before their callers, but need not be optimised.
bool needsBarriersMoved(const ir::Module &module);

// For groups of one work-item, which has no other to wait for. PoCL 3.1 aborts on some loops with
// barriers in such a group.
void removeBarriers(ir::Module &module);

} // namespace glslcl::opencl
