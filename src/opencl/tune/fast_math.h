// Float rewrites that change rounding, within what GLSL 4.60, section 4.7.1, allows a shader that
// is not `precise`. They may change the last bits of a result but never the picture, so they keep
// NaNs and infinities, and leave alone what sensitivity.h finds. Both need scalarized code.
#pragma once

#include "opencl/interface/kernel.h"

namespace glslcl::opencl {

// Turns exp, log and pow into exp2 and log2, shares reciprocals, and gathers constant factors. For
// a CPU it spells out the common functions too.
void relaxMath(ir::Module &module, ir::Function &function, Target target);

// Takes sines, cosines and tangents one component at a time, in code of any form. PoCL 3.1's vector
// functions are off by 0.01 for small angles if another component holds a huge one.
void splitVectorAngles(ir::Module &module);

// Fuses each product into the sum that alone uses it, before lanes can come to share the product.
void fuseMultiplyAdds(ir::Module &module, ir::Function &function);

} // namespace glslcl::opencl
