// Makes every invocation of a work-group reach every barrier, as OpenCL demands. GLSL demands it
// too, but shaders commonly return early at a picture's edge, and graphics drivers allow that.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::opencl {

// Moves barriers out of branches that only some invocations take. The others go along without
// effect, and a loop with a barrier runs until the last invocation has left it. If many uniform
// branches hold barriers, it does the same to those: each doubles the time of PoCL's build.
// Needs an optimised function without variables.
bool convergeBarriers(ir::Module &module, ir::Function &function);

// Whether that would change the module once it is optimised. Needs lowered code in any form.
bool needsBarriersMoved(const ir::Module &module);

} // namespace glslcl::opencl
