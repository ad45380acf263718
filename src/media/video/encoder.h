// Chooses a video encoder and its pixel format, so as to keep all that it can of a clip.
#pragma once

#include "media/video/muxer.h"
#include "media/video/reader.h"

namespace glslcl::files::av {

// `clip` is null if the frames come from pictures or from nothing.
Codec openVideoEncoder(const Muxer &muxer, const WriteOptions &options, const Reader *clip);

} // namespace glslcl::files::av
