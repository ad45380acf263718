// Prints the body of one function as C statements.
#pragma once

#include "opencl/print/expressions.h"

namespace glslcl::opencl {

struct FunctionText {
  llvm::SmallVector<StringRef, 8> params; // declarations
  StringRef body;                         // indented, without the braces
};

FunctionText printFunction(FileScope &file, const Surroundings &outside, const Dialect &dialect,
                           ir::Function &function);

} // namespace glslcl::opencl
