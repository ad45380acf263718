// Finds whether one launch of a shader is a convolution.
#pragma once

#include "opencl/convolution/convolution.h"
#include "opencl/convolution/launch.h"
#include "opencl/interface/interface.h"

namespace glslcl::opencl::conv {

struct Recognition {
  std::optional<Convolution> convolution; // the ids of its images are their resources' numbers
  std::string whyNot;
  bool isHopeless = false; // other sizes and uniforms would make no difference
};

// Tells most shaders from networks at little cost.
bool mayBeLayer(ir::Module &module);

// The result holds for exactly this launch.
Recognition recognize(const KnownLaunch &launch);

// A launch of at least `size` in which every image has that size, and is rgba16f unless the shader
// says otherwise. Samplers filter and clamp, and uniforms have their initial values.
KnownLaunch plainLaunch(std::string_view ir, const Interface &interface, Pair size);

} // namespace glslcl::opencl::conv
