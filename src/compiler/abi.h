// Gives a kernel the arguments that FFmpeg expects, or plain ones that a person can set by hand.
#pragma once

#include "opencl/interface/kernel.h"

#include <glslcl/glslcl.hpp>

namespace glslcl::compiler {

// Makes each member of a uniform block a uniform of its own, so that it can be an argument.
void loosenUniforms(ir::Module &module);

// Adds the values that the Abi fixes to `known`. Throws ir::LimitError with the reason if the host
// cannot run the shader.
opencl::HostedKernel fitToHost(const ir::Module &module, const HostOptions &host,
                               opencl::Specialization &known);

// Comment lines that say how to launch the kernel.
std::string usageOf(const opencl::Kernel &kernel, const opencl::HostedKernel &hosted, Abi abi);

} // namespace glslcl::compiler
