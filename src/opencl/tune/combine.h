// Merges the scalar accesses of neighbouring elements into wide ones.
#pragma once

#include "opencl/interface/kernel.h"

namespace glslcl::opencl {

constexpr unsigned kWideAccessBytes = 16; // the most that a GPU moves at once

// A GPU gets aligned accesses of up to kWideAccessBytes; a CPU any run of up to 16 elements.
void combineAccesses(ir::Module &module, ir::Function &function, Target target);

} // namespace glslcl::opencl
