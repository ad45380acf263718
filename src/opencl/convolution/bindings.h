// What a shader's inputs, uniforms and images hold in one launch.
#pragma once

#include "opencl/convolution/launch.h"
#include "opencl/convolution/terms.h"
#include "opencl/interface/interface.h"

namespace glslcl::opencl::conv {

// The scalars of a value, in order. A handle has the number of its image.
using Leaves = llvm::SmallVector<Id, 4>;

// A varying's component that changes along one axis at most, from one edge to the other.
struct Ramp {
  unsigned axis;
  double from, to;
};
using Ramps = std::map<unsigned, Ramp>; // by 4 * location + component

// The invocations that are traced along one axis: `first + step * i` for each i below `count`.
struct Span {
  int first = 0, step = 1, count = 0;
};

class Bindings {
public:
  explicit Bindings(const KnownStage &stage);

  // For an input, a uniform or a uniform block. The leaves that are left out are unknown.
  Leaves valueOf(const ir::Global &global, const ir::ShaderInfo &shader, Terms &terms) const;
  Id pixel(unsigned axis, Terms &terms) const; // of a fragment

  const Interface &interface;
  Pair extent;
  std::vector<Image> images; // for each resource; with no format if a convolution cannot use it
  std::vector<SamplerDescriptor> samplers;
  std::array<Span, 2> spans; // less than the whole launch only for a fragment shader
  Ramps varyings;
  Attributes attributes;

private:
  Leaves computeInput(const ir::Global &input, Terms &terms) const;
  Leaves fragmentInput(const ir::Global &input, const ir::ShaderInfo &shader, Terms &terms) const;
  Leaves uniform(const ir::Global &global, Terms &terms) const;
  Leaves block(const ir::Global &global, Terms &terms) const;

  const KnownStage &stage_;
};

} // namespace glslcl::opencl::conv
