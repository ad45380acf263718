// Describes kernels as JSON, for hosts that launch them without the runtime.
#pragma once

#include "compiler/front.h"

namespace glslcl::compiler {

constexpr unsigned kReflectionVersion = 1;

// One kernel for each stage.
std::string reflect(llvm::ArrayRef<FrontStage> stages, llvm::ArrayRef<opencl::Kernel> kernels);

} // namespace glslcl::compiler
