// Speeds up long sums of products, such as convolutions.
#pragma once

#include "opencl/interface/kernel.h"
#include "opencl/tune/sensitivity.h"

namespace glslcl::opencl {

// Rewrites `sum += dot(a, b)` as a chain of fused multiply-adds that starts from `sum`, which turns
// the first multiplication and the last addition into one operation. A CPU gets two chains that
// alternate, to hide their latency. Must run after fuseMultiplyAdds, and only on a shader that is
// not `precise`.
bool chainSums(ir::Module &module, ir::Function &function, Target target);
bool chainSelectedSums(ir::Module &module, ir::Function &function, Target target,
                       Selection selection);

// Computes a sum of four or more products of halves in floats, and rounds it once. That is more
// accurate, and it spares a CPU two conversions for each operation. Must run before
// fuseMultiplyAdds, and only on a shader that is not `precise`.
bool widenHalfSums(ir::Module &module, ir::Function &function);

} // namespace glslcl::opencl
