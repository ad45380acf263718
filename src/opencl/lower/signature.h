// Decides a kernel's arguments, which the printer then only spells.
#pragma once

#include "opencl/lower/lower.h"

namespace glslcl::opencl {

struct KernelParameter {
  Argument argument;
  ir::Global *memory;
  bool mayBeWritten = false;
  bool isRestricted = false; // no other argument overlaps it, unless both are only read
};
using Signature = std::vector<KernelParameter>;

// Whether `inst` reads one word at a constant offset. Only such reads can use a parameter block
// that is passed by value.
bool readsFixedWord(const ir::Inst &inst);

// How many words may follow the parameter block, without pushing it into a buffer.
size_t spareParameterWords(const Lowering &lowering);

// Lists the parameter block and then each resource that has a memory. Must run on the final code.
Signature chooseSignature(const Lowering &lowering, const Precomputation &precomputation);

} // namespace glslcl::opencl
