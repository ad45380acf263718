// What the cost model wants to know about the code of one invocation.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::opencl {

constexpr unsigned kWideAccessBytes = 16;

struct Profile {
  uint64_t weight = 0, privateBytes = 0;
  unsigned narrowestWrite = 0, widestAccess = 0; // bytes from one lane to the next; 0 if none
  unsigned rowsRead = 0;                         // the most distinct rows of one memory
  bool usesY = false, calls = false, divergentLoop = false, uniformLoop = false;
  bool reads = false, samples = false; // device memory, and through the texture unit
  bool slides = false;                 // a loop moves a read along its row
  bool turns = false;                  // a row of invocations goes down a column of some memory
  uint64_t laneWise = 0;               // the cost of what vectors must repeat for each lane
  unsigned registers = 1;   // the most floats of its own that an invocation holds at once
  unsigned branchDepth = 0; // how deeply conditions that differ between lanes nest
};

// Code above `mostWeight` will not be widened, so only a weight above that is reported.
Profile profileOf(ir::Block &body, uint64_t mostWeight);

} // namespace glslcl::opencl
