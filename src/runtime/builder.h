// Gets a stage's kernel onto the device, from the disk cache if it is there.
#pragma once

#include "compiler/program.h"
#include "runtime/context.h"

namespace glslcl::runtime {

struct BuiltKernel {
  opencl::Kernel generated; // without its interface, which is the stage's
  cl::Kernel kernel;
};

BuiltKernel buildKernel(ContextImpl &context, const compiler::LinkedStage &stage,
                        const opencl::KernelOptions &options);

// compiler::loopBoundWords, through the cache.
std::vector<uint32_t> cachedLoopBounds(const ContextImpl &context,
                                       const compiler::LinkedStage &stage);

} // namespace glslcl::runtime
