// Decides a kernel's arguments, which the printer then only spells.
#pragma once

#include "opencl/lower/lower.h"

namespace glslcl::opencl {

struct KernelParameter {
  Argument argument;
  ir::Global *memory;
  bool mayBeWritten = false;
  bool isRestricted = false; // no other argument reaches what is written through either
};
using Signature = std::vector<KernelParameter>;

// Whether it reads one word at a constant place, as it could from an argument that is passed by
// value.
bool readsFixedWord(const ir::Inst &inst);

// The parameter block, then each resource that has a memory. Needs the finished code.
Signature chooseSignature(const Lowering &lowering);

} // namespace glslcl::opencl
