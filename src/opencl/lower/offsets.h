// The row of a raw access is a 64-bit offset, but some small devices have no 64-bit integers. Their
// addresses have 32 bits, so that a row is all in its low word, and a `size_t` serves every device.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::opencl {

// Returns true if every uint64_t of these functions may be written as a `size_t`. That holds if no
// other value, and no low word, depends on a high word. It splits shifts by 32 in two.
bool narrowOffsets(ir::Module &module, llvm::ArrayRef<ir::Function *> functions);

} // namespace glslcl::opencl
