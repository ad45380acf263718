// Loads the video library on first use. FFmpeg's libraries take longer to load than a picture
// takes to filter, and a machine that only handles pictures need not have them.
#pragma once

#include "media/video/video.h"

namespace glslcl::run {

bool hasVideo(); // whether this build was made with it
// `path` is the file that needs it, for the message if it is missing.
const files::VideoLibrary &videoLibrary(const std::string &path);

} // namespace glslcl::run
