// 16-bit floats in OpenCL C. Memory holds only their bits, so each device may keep them in
// registers in its own way, which the driver's preprocessor chooses. $H is that type.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::opencl {

// The pattern for what lowerHalves leaves; empty for an instruction that has nothing special.
llvm::StringRef halfPatternOf(const ir::Inst &inst);
// Empty for another helper's name.
llvm::StringRef halfHelperSource(llvm::StringRef name);

} // namespace glslcl::opencl
