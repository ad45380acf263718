// The three ways to run a convolution, and the OpenCL C that they share.
#pragma once

#include "opencl/convolution/kernel.h"

#include <llvm/Support/raw_ostream.h>

#include <set>

namespace glslcl::opencl::conv {

// Each gives nothing if the convolution does not suit it.
std::optional<Kernel> vectorKernel(const Convolution &convolution, const Machine &machine);
std::optional<Kernel> tensorKernel(const Convolution &convolution, const Machine &machine);
std::optional<Kernel> tileKernel(const Convolution &convolution, const Machine &machine);

template <class... Pieces>
std::string spell(const Pieces &...pieces) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  (stream << ... << pieces);
  return text;
}

using Constants = std::initializer_list<std::pair<const char *, int64_t>>;
std::string defines(Constants constants);

// Defines Launch, the macros IMAGE_PARAMETERS and IMAGE_ARGUMENTS, the access to texels, and a
// function for each operation on `real`, which is a vector of `width` floats.
std::string prelude(size_t imageCount, unsigned width, const std::set<ir::Op> &ops);
std::set<ir::Op> opsOf(const Convolution &convolution);

uint32_t codeOf(const ir::Format &format); // as the prelude's functions take it
bool holdsHalves(const ir::Format &format);

} // namespace glslcl::opencl::conv
