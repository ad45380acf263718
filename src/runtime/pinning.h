// What the effect library needs to keep one pass's last bits from changing a later pass's picture;
// see opencl/tune/pin.h. It is exported for that library alone, and is no part of the public API.
#pragma once

#include <glslcl/runtime.hpp>

#include <set>

namespace glslcl::runtime {

// The names of the images and blocks whose last bits can change the program's picture.
GLSLCL_API std::set<std::string> sensitiveResources(const Program &program);

// From now on, all of the program's kernels write the same bits.
GLSLCL_API void pinOutputs(const Program &program);

} // namespace glslcl::runtime
