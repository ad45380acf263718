// Pushes video frames through a pipe, or through a program between two pipes.
#pragma once

#include "measure.h"

namespace glslcl::bench {

struct StreamResult {
  double framesPerSecond = 0; // from the first frame out to the last, so start-up is left out
  Bytes lastFrame;
};

// Frames come out as long as they went in. Without a command, this measures one bare pipe.
StreamResult stream(const std::vector<std::string> &command, const Bytes &frame, unsigned count);

} // namespace glslcl::bench
