// Minima and maxima of decoded texels, as in a median or a dilation.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::opencl {

// Compares the integers and decodes only the winners, if those are fewer. Decoding keeps the order,
// so no result changes. Runs after lanes, to count the taps that they share once.
bool compareBeforeDecoding(ir::Module &module, ir::Function &function);

} // namespace glslcl::opencl
