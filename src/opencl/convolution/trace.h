// Runs a shader on terms, for all the invocations of a launch at once, to learn what it stores.
#pragma once

#include "opencl/convolution/lookups.h"

namespace glslcl::opencl::conv {

// A launch as its parameter block describes it.
struct Bindings {
  Bindings(const Interface &interface, const std::map<uint32_t, uint32_t> &words);

  const Interface &interface;
  const std::map<uint32_t, uint32_t> &words; // by byte offset; those that may change are absent
  Pair extent;
  std::vector<Image> images; // for each resource; with no format if a convolution cannot use it
  std::vector<SamplerDescriptor> samplers;
};

struct Store {
  unsigned image;
  Lookups::Point texel; // kOutside where nothing is stored
  Lookups::Texel value;
};

// Needs a module without calls or jumps. Throws Mismatch.
std::vector<Store> trace(ir::Module &module, const Bindings &bindings, Terms &terms);

} // namespace glslcl::opencl::conv
