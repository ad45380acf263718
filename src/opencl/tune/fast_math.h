// Rewrites float arithmetic into faster forms that round differently, as far as GLSL 4.60, section
// 4.7.1, allows in a shader that is not `precise`. The last bits of a result may change, but the
// picture must not. So NaNs and infinities are kept, and the values that sensitivity.h finds are
// left alone. relaxMath and fuseMultiplyAdds need scalarized code.
#pragma once

#include "opencl/interface/kernel.h"
#include "opencl/tune/sensitivity.h"

namespace glslcl::opencl {

// Turns exp, log and pow into exp2 and log2, and atan into a polynomial. It shares reciprocals and
// gathers constant factors. For a CPU it also replaces every other function by plain arithmetic.
void relaxMath(ir::Module &module, ir::Function &function, Target target);
void relaxSelectedMath(ir::Module &module, ir::Function &function, Target target,
                       Selection selection);

// Calls a CPU's library one component at a time, in code of any form, where its vector functions
// would not do. Their last bits differ from the scalar ones', which matters if they are pinned.
// PoCL 3.1's sin, cos and tan are off by 0.01 for small angles if another component is huge.
bool splitVectorCalls(ir::Module &module);

// Fuses a product into a sum if that is its only use. This must run before widen(), after which
// several lanes may share the product.
void fuseMultiplyAdds(ir::Module &module, ir::Function &function);
void fuseSelectedSums(ir::Module &module, ir::Function &function, Selection selection);

} // namespace glslcl::opencl
