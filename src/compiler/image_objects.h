// Chooses the pictures that a kernel with a parameter block takes as image2d_t.
#pragma once

#include "opencl/interface/kernel.h"

namespace glslcl::compiler {

// Promises every 2D picture of floats that is only read or only written, with what OpenCL then
// dictates: one level, and a sampler that is compiled in.
void promiseImageObjects(const ir::Module &module, const opencl::Drawing &drawing,
                         opencl::Specialization &known);

} // namespace glslcl::compiler
