// Arithmetic on uniforms that the host does once for each launch, in place of every invocation. The
// results are words that follow the parameter block.
#pragma once

#include "glsl/ir/ops.h"
#include "glsl/ir/scalar.h"

#include <array>
#include <vector>

namespace glslcl::opencl {

struct Precomputation {
  // One scalar of 32 bits, or a bool.
  struct Step {
    enum Kind : uint8_t { Literal, Input, Operation } kind;
    ir::Scalar type;
    ir::Op op = {};
    // A literal's bits, an input's byte offset in the block, or the numbers of earlier steps.
    std::array<uint32_t, 3> operands = {};
  };

  // Works out the results from the words of `block`, and appends them to it.
  void extend(std::vector<uint8_t> &block) const;
  size_t bytes() const { return 4 * results.size(); }

  std::vector<Step> steps;
  std::vector<uint32_t> results; // the numbers of steps
};

} // namespace glslcl::opencl
