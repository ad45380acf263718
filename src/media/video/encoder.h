// Chooses a video encoder and its pixel format, so as to keep all that it can of a clip.
#pragma once

#include "media/video/muxer.h"
#include "media/video/reader.h"

namespace glslcl::files::av {

// The orientation of the output's frames: the clip's own, if the container can say it.
unsigned storedOrientation(const Muxer &muxer, const Reader *clip);

// `clip` is null if the frames come from pictures or from nothing.
Codec openVideoEncoder(const Muxer &muxer, WriteOptions options, const Reader *clip);

} // namespace glslcl::files::av
