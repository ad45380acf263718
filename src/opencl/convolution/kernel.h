// OpenCL C for a convolution. The weights are data, so layers of one shape have the same source.
#pragma once

#include "opencl/convolution/convolution.h"

#include <cstdint>

namespace glslcl::opencl::conv {

enum class Method : uint8_t { Vectors, TensorCores, Tiles };
std::string_view nameOf(Method method); // "on tensor cores"

struct Machine {
  Method best = Method::Tiles;
  unsigned vectorWidth = 8; // floats in a register, for Method::Vectors
  uint64_t localBytes = 32 << 10;
  unsigned maxGroupSize = 256;
  bool hasAlignedRows = true; // every row of every image starts at a multiple of 16 bytes
};

// The kernel's first argument is the convolution's size as two ints, and then these.
struct ImageArgument {
  uint64_t offset = 0;
  uint32_t pitch = 0;
  Pair size = {};
  uint32_t unused = 0;
};

// After that argument come `data` in a buffer, a buffer for each image, and any scratch memory.
struct Kernel {
  static constexpr const char *kName = "convolve";

  Method method;
  std::string source;
  std::vector<uint32_t> data;
  size_t imageCount = 0; // it ignores those beyond the convolution's own
  size_t scratchBytes = 0;
  Pair tile = {};       // the pixels of a work-group
  size_t groupSize = 1; // along x
};

// Falls back on Method::Tiles. Gives nothing if that does not fit the machine either.
std::optional<Kernel> makeKernel(const Convolution &convolution, const Machine &machine);

} // namespace glslcl::opencl::conv
