// Writes a C header, with which a host fills a kernel's parameter block by name and launches it.
#pragma once

#include "opencl/interface/kernel.h"

namespace glslcl::compiler {

std::string cHeader(llvm::ArrayRef<opencl::Kernel> kernels);

} // namespace glslcl::compiler
