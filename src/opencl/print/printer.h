// Prints lowered IR as self-contained OpenCL C 1.2. It does no lowering of its own.
#pragma once

#include "opencl/lower/signature.h"

namespace glslcl::opencl {

// Fills in the kernel's source and needsDoubles; its launch must be set already.
void printKernel(const Lowering &lowering, const Signature &signature, Kernel &kernel);

} // namespace glslcl::opencl
