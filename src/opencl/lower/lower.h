// Lowering rewrites GLSL's operations as ones that OpenCL has. generateKernel runs these steps:
//   1. describe()
//   2. inlining of intrinsics, and of the built-ins that take pointers or handles
//   3. lowerStage(), then lowerVariables()
//   4. with -O, inlining and simplification, so that handles become constants
//   5. lowerHandles()
// The result is the code of one invocation, valid for the ids within LaunchDescriptor::extent.
//
// Lowered code reaches memory through raw accesses: the `read`, `write` and `update` instructions.
// Each takes a memory, a byte offset called the row, an element index from there, and a predicate
// that holds its bounds check.
#pragma once

#include "opencl/interface/kernel.h"

#include <llvm/ADT/DenseSet.h>

namespace glslcl::opencl {

// The globals that stand for a kernel's parameter block and resources in raw accesses.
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

// Adds those globals to the module, and gives each resource's its alias class.
Memories addMemories(ir::Module &module, const Interface &interface, const KernelOptions &options);

// Wraps `main` in a new one that sets its inputs and stores its outputs. Leaves no Input or Output
// global, `discard` or `derivative`. If a `quad_read` remains, all four pixels of a quad must run,
// even those beyond the extent. This pass keeps those extra pixels from writing.
void lowerStage(Lowering &lowering);

// Turns uniforms, blocks, shared variables and tables into bounds-checked raw accesses of single
// scalars, and handles into `bitcast`s of numbers. Shared and Constant memory become uint arrays.
// Dynamic indices into private variables are clamped.
void lowerVariables(Lowering &lowering);

// Afterwards the only operations on halves are `add`, `sub`, `mul`, `fma`, those that just move
// values, `convert` to and from float, and `bitcast` to and from uint16_t.
void lowerHalves(ir::Module &module);

using LookupSet = llvm::DenseSet<const ir::Inst *>;

// Replaces every image, texture and counter instruction by code that accesses the resource. The
// `pinned` ones give the same bits whatever is known about it.
void lowerHandles(Lowering &lowering, const LookupSet &pinned = {});

// Clears and flips the image objects that KernelOptions::hosted lists. Runs after lowerHandles, and
// only for a hosted kernel.
void lowerHosted(const Lowering &lowering);

// Turns each `var` that is still there into a raw uint array. Needs a function in which no pointer
// to one reaches a call.
bool flattenLocals(ir::Module &module, ir::Function &function);

} // namespace glslcl::opencl
