// Lowering: from what GLSL means to what OpenCL has. generateKernel runs, in order:
//   describe, inline intrinsics and the built-ins that take pointers or handles, lowerStage,
//   lowerVariables, (-O: inline and simplify, so that handles become constants), lowerHandles.
// What remains is the code of one invocation, for those within LaunchDescriptor::extent.
#pragma once

#include "opencl/interface/kernel.h"

namespace glslcl::opencl {

// The raw memories of a kernel.
struct Memories {
  ir::Global *parameters = nullptr;
  std::vector<ir::Global *> resources; // per Interface::resources; null for a SamplerState
};

struct Lowering {
  ir::Module &module;
  const Interface &interface;
  const KernelOptions &options;
  Memories memories;
};

// Adds the raw globals, with their alias classes.
Memories addMemories(ir::Module &module, const Interface &interface, const KernelOptions &options);

// Wraps `main` in a new one that feeds its inputs and stores its outputs. Leaves no Input or Output
// global, `discard` or `derivative`. If `quad_read` is left, whole quads run even across the
// extent's edge, and this pass keeps the extra pixels from writing.
void lowerStage(Lowering &lowering);

// Turns uniforms, blocks, shared variables and tables into bounds-checked raw accesses of single
// scalars, and handles into `bitcast`s of numbers. Shared and Constant memory become uint arrays.
// Dynamic indices into private variables are clamped.
void lowerVariables(Lowering &lowering);

// Leaves on halves only `add`, `sub`, `mul`, `fma`, what moves values, `convert` to and from float,
// and `bitcast` to and from uint16_t.
void lowerHalves(ir::Module &module);

// Leaves no image, texture or counter instruction.
void lowerHandles(Lowering &lowering);

// Follows lowerHandles if there is a KernelOptions::hosted, and does what that asks of image
// objects.
void lowerHosted(const Lowering &lowering);

// Turns each `var` that is still there into a raw uint array. Needs a function in which no pointer
// to one reaches a call.
bool flattenLocals(ir::Module &module, ir::Function &function);

} // namespace glslcl::opencl
