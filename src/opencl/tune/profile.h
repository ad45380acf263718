// Measures the code of one invocation for the cost model in plan.h.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::opencl {

struct Profile {
  uint64_t weight = 0, privateBytes = 0;
  unsigned narrowestWrite = 0, widestAccess = 0; // bytes from one lane to the next; 0 if none
  unsigned rowsRead = 0;                         // the most distinct rows of one memory
  bool usesY = false, calls = false, divergentLoop = false, uniformLoop = false;
  bool reads = false, samples = false; // it reads device memory; it uses the texture unit
  bool slides = false;                 // a read's index in its row depends on a loop counter
  bool turns = false;                  // an access is transposed: x picks the row and y the index
  uint64_t laneWise = 0;               // the cost of what vector code must do lane by lane
  unsigned registers = 1;              // the most non-uniform floats that are live at once
  unsigned branchDepth = 0;            // how deeply conditions that differ between lanes nest
};

// Code that weighs more than `mostWeight` will not be widened, so it is not analysed. Its profile
// only gives some weight above that limit.
Profile profileOf(ir::Block &body, uint64_t mostWeight);

} // namespace glslcl::opencl
