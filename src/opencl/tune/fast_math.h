// Float rewrites that change rounding, within what GLSL 4.60, section 4.7.1, allows a shader that
// is not `precise`. They may change the last bits of a result but never the picture, so they keep
// NaNs and infinities, and leave alone what sensitivity.h finds. Both need scalarized code.
#pragma once

#include "opencl/interface/kernel.h"

namespace glslcl::opencl {

// Turns exp, log and pow into exp2 and log2, shares reciprocals, and gathers constant factors. For
// a CPU it spells out the common functions too.
void relaxMath(ir::Module &module, ir::Function &function, Target target);

// Fuses each product into the sum that alone uses it, before lanes can come to share the product.
void fuseMultiplyAdds(ir::Module &module, ir::Function &function);

} // namespace glslcl::opencl
