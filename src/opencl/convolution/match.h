// Reads a convolution out of what a shader stores.
#pragma once

#include "opencl/convolution/trace.h"

namespace glslcl::opencl::conv {

// Throws Mismatch. The result has yet to be verified.
Convolution matchStores(const std::vector<Store> &stores, const Bindings &bindings, Terms &terms);

} // namespace glslcl::opencl::conv
