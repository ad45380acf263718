// The back end's entry: from a shader's IR to an OpenCL C kernel.
#pragma once

#include "opencl/interface/kernel.h"

namespace glslcl::opencl {

// Both rewrite the module, which must have a `main`, and may throw ir::LimitError.
Kernel generateKernel(ir::Module &module, const KernelOptions &options);
// The byte offsets of the integer uniform words that bound loops: those worth specialising on.
std::vector<uint32_t> loopBoundWords(ir::Module &module, const Drawing &drawing = {});

} // namespace glslcl::opencl
