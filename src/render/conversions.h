// The small graphs that go around an effect. Each takes and gives straight alpha.
#pragma once

#include "render/host.h"

namespace glslcl::render {

using effect::Colour, effect::Planes;

Graph unchanged(); // its result is its input

// Whether values must be converted, rather than only tagged anew. The curves and primaries of
// ordinary video and photos count as one, as players treat them.
bool looksDifferent(const Colour &a, const Colour &b);
// SDR's white is 203 nits in HDR. HDR is tone-mapped to SDR.
Graph recolouring(const Colour &from, const Colour &to);

Graph resizing();                                // to the output size
Graph centring(uint32_t width, uint32_t height); // it crops, or pads with black
Graph flattening(double grey);                   // onto a ground
Graph comparing();                               // its second input goes on the left of the first

// For an effect that knows nothing of alpha. It sees the colours of visible pixels in place of
// hidden ones, so that it makes no fringe.
Graph keepingAlpha(Graph effect);

} // namespace glslcl::render
