// Turns VapourSynth's frames into the library's, and back.
#pragma once

#include "host.h"

namespace glslcl::vapoursynth {

HostFrame firstFrameOf(const Node &clip); // not for a filter's own threads

// The clip itself, or the clip in the nearest format that fromHost() takes.
Node inWorkingFormat(const Node &clip, VSCore *core);
// Undoes that for a clip that was made from `original`.
Node inFormatOf(const Node &original, const Node &clip, VSCore *core);

render::Frame fromHost(const HostFrame &frame);
// The new frame has the format and the properties of `source`, apart from what the effect changed.
HostFrame toHost(const render::Frame &result, const HostFrame &source, VSCore *core);

} // namespace glslcl::vapoursynth
