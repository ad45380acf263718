// Breaks the long lines of code that people will read.
#pragma once

#include <string>
#include <string_view>

namespace glslcl::opencl {

// A statement is broken at the spaces that lie in the fewest brackets.
std::string wrapLongLines(std::string_view code);

} // namespace glslcl::opencl
