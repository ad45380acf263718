// The warnings of -Wall about invocations that get in each other's way.
#pragma once

#include "glsl/ir/ir.h"
#include "glsl/source/diagnostics.h"

namespace glslcl::glsl {

// Needs the module of a shader without errors.
void warnOfHazards(ir::Module &module, Diagnostics &diags);

} // namespace glslcl::glsl
