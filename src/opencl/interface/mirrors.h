// The host can promise the words of a uniform block as it does those of the parameter block. For
// that, it keeps copies of the blocks ("mirrors") behind the parameters, in one range of offsets.
#pragma once

#include "opencl/interface/interface.h"

namespace glslcl::opencl {

// The word before a mirror is 1 while the host knows the contents.
struct Mirror {
  uint32_t offset = 0, bytes = 0; // no bytes for a resource without one

  uint32_t flag() const { return offset - 4; }
};

struct Mirrors {
  explicit Mirrors(const Interface &interface);

  std::vector<Mirror> ofResource;
  uint32_t end;
};

// When one draw covers the viewport, the Vertices resource holds no vertices. For each word of a
// vertex it holds a plane, whose value at a pixel's centre is `base + x * alongX + y * alongY`. A
// flat varying has its bits in `base`.
struct Plane {
  float alongX, alongY, base;
};

} // namespace glslcl::opencl
