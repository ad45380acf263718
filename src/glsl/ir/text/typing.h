// The types that each operation takes and gives, as ops.def describes them.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::ir {

// What is wrong with this use of an operation, or nothing. It sees neither blocks nor the function.
std::optional<std::string> checkTypes(Op op, const Type *result, llvm::ArrayRef<Value *> operands,
                                      uint64_t attr);

} // namespace glslcl::ir
