// The options for video and picture files.
#pragma once

#include "common/command.h"

#include <optional>

namespace glslcl::run {

struct MediaOptions {
  std::string container, codec, pixelFormat; // FFmpeg's names, or empty
  std::vector<std::pair<std::string, std::string>> codecOptions;
  std::optional<double> duration; // in seconds
  unsigned quality = 0;
  bool keepsSound = true, ignoresDamage = false;
};

std::vector<tools::Option> mediaOptions(MediaOptions &media);

} // namespace glslcl::run
