// Speeds up minima and maxima of texels, as in a median or a dilation, by taking them before the
// texels are converted from integers to floats.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::opencl {

// Compares the integers and decodes only the results, if that needs fewer conversions. Decoding
// preserves order, so no result changes. Runs after widen(), so that a texel that several lanes
// share is counted once.
bool compareBeforeDecoding(ir::Module &module, ir::Function &function);

} // namespace glslcl::opencl
