// The C statements of one function.
#pragma once

#include "opencl/print/expressions.h"

namespace glslcl::opencl {

struct FunctionText {
  std::vector<std::string> params; // declarations
  std::string body;                // indented, without the braces
};

FunctionText printFunction(FileScope &file, const Surroundings &outside, const Dialect &dialect,
                           ir::Function &function);

} // namespace glslcl::opencl
