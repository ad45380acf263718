// A sample on a texel's centre is a load. Most taps of a filter lie a whole number of texels from
// the pixel, which their coordinates show once the sizes are known.
#pragma once

#include "opencl/lower/lower.h"

namespace glslcl::opencl {

// Rewrites each coordinate of a 2D sample or gather that keeps its place among the texels as
// `(float(texel) + fraction) / size`, which lowerHandles knows. It moves by less than the 1/256 of
// a texel that graphics hardware resolves. A pixel's position that is truncated becomes an integer
// too. Needs optimised code that still has its handles.
bool alignTaps(const Lowering &lowering);

} // namespace glslcl::opencl
