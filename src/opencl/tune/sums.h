// Long sums of products, as convolutions are.
#pragma once

#include "opencl/interface/kernel.h"

namespace glslcl::opencl {

// `sum += dot(a, b)` costs a multiplication and an addition more than a chain of fused operations
// that starts from `sum`, so this makes such chains. A CPU gets two that take turns, to hide their
// latency. Needs fuseMultiplyAdds, and a shader that is not `precise`.
bool chainSums(ir::Module &module, ir::Function &function, Target target);

} // namespace glslcl::opencl
