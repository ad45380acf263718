// Lets the host promise the contents of a uniform block, as it can those of the parameter block.
// The host keeps a copy of each uniform block after the end of the parameter
// block. A single byte offset can then name a word in either.
#pragma once

#include "opencl/interface/interface.h"

namespace glslcl::opencl {

// The word before a copy is 1 while the host knows the contents.
struct BlockCopy {
  uint32_t offset = 0, bytes = 0; // `bytes` is 0 if the resource has no copy

  uint32_t flag() const { return offset - 4; }
};

struct BlockCopies {
  explicit BlockCopies(const Interface &interface);

  std::vector<BlockCopy> ofResource;
  uint32_t end;
};

// When one draw covers the viewport, the Vertices resource holds planes instead of vertices, one
// for each word of a vertex. The word's value at the pixel centre (x, y) is `base + x * alongX + y
// * alongY`. A flat varying keeps its bits in `base`.
struct Plane {
  float alongX, alongY, base;
};

} // namespace glslcl::opencl
