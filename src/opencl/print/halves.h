// Prints 16-bit floats (halves) in OpenCL C. Memory holds only their bits, so each device can keep
// them in registers in whichever type suits it. The driver's preprocessor chooses that type, which
// patterns call $H.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::opencl {

// The pattern for an operation on halves that lowerHalves has left. Empty if the instruction needs
// no special spelling.
llvm::StringRef halfPatternOf(const ir::Inst &inst);
// The source of a helper for halves. Empty if `name` is not one of those.
llvm::StringRef halfHelperSource(llvm::StringRef name);

} // namespace glslcl::opencl
