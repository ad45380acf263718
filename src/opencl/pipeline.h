// The back end's entry: from a shader's IR to an OpenCL C kernel.
#pragma once

#include "opencl/lower/lower.h"
#include "opencl/tune/reach.h"

namespace glslcl::opencl {

// Both rewrite the module, which must have a `main`, and may throw ir::LimitError.
Kernel generateKernel(ir::Module &module, const KernelOptions &options);
// Finds which images each invocation accesses only at its own texel, in the launch that `options`
// promises. This also rewrites the module.
Reach findReach(ir::Module &module, const KernelOptions &options);
// As in tune/pin.h. This also rewrites the module.
std::vector<unsigned> findSensitiveResources(ir::Module &module, const Drawing &drawing);
// Kernel::filtered, without the rest of the kernel. This also rewrites the module.
std::vector<unsigned> findFilteredResources(ir::Module &module, const KernelOptions &options);
// Readies the module for interpret().
Memories lowerForHost(ir::Module &module, const Drawing &drawing);

} // namespace glslcl::opencl
