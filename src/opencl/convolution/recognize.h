// Finds whether one launch of a shader is a convolution.
#pragma once

#include "opencl/convolution/convolution.h"
#include "opencl/interface/interface.h"

namespace glslcl::opencl::conv {

struct Recognition {
  std::optional<Convolution> convolution; // the ids of its images are their resources' numbers
  std::string whyNot;
  bool isHopeless = false; // other sizes and uniforms would make no difference
};

// `words` is the launch's parameter block by byte offset, less the uniforms that may change. The
// result holds for exactly those words. It takes IR text, because it rewrites the module.
Recognition recognize(std::string_view text, const Interface &interface,
                      const std::map<uint32_t, uint32_t> &words);

// The words of a launch of at least `size` in which every image has that size, and is rgba16f
// unless the shader says otherwise. Samplers filter and clamp, and uniforms have their initial
// values.
std::map<uint32_t, uint32_t> plainLaunch(const Interface &interface, Pair size);

} // namespace glslcl::opencl::conv
