// Turns texture samples into cheaper loads where it can. A sample at a texel's centre needs no
// filtering. Most samples of an image filter lie a whole number of texels from the pixel, which
// their coordinates show once the sizes are known.
#pragma once

#include "opencl/lower/lower.h"

namespace glslcl::opencl {

// Finds the coordinates of 2D samples and gathers that always lie the same fraction past a texel.
// Rewrites each as `(float(texel) + fraction) / size`, which lowerHandles recognises. This moves a
// sample by less than 1/256 of a texel, which is the resolution of graphics hardware. It also turns
// truncations such as `int(gl_FragCoord.x)` into integer arithmetic. Needs optimised code, and must
// run before lowerHandles.
bool alignTaps(const Lowering &lowering, const LookupSet &pinned = {});

} // namespace glslcl::opencl
