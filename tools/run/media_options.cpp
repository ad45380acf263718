// Their rows of the table of options.
#include "run/media_options.h"

#include "run/text.h"
#include "run/values.h"

namespace glslcl::run {

std::vector<tools::Option> mediaOptions(MediaOptions &media) {
  using Value = const std::string &;
  return {
      {"--duration", "SECONDS",
       "How long the result lasts. A transition instead joins two whole clips, which overlap for "
       "this long; its default is 1.",
       [&](Value text) {
         const std::vector<Number> seconds = parseNumbers(text);
         if (seconds.size() != 1 || !(seconds[0].value > 0 && seconds[0].value < 1e7))
           refuse("expected a positive number of seconds, with a point for a fraction");
         media.duration = seconds[0].value;
       }},
      {"--codec", "NAME",
       "FFmpeg's video encoder, such as libx265 or ffv1. The default is the container's usual one.",
       [&](Value name) { media.codec = name; }},
      {"--codec-option", "NAME=VALUE", "An option of that encoder, such as crf=18 or preset=fast.",
       [&](Value text) {
         const size_t equals = text.find('=');
         if (equals == 0 || equals == std::string::npos)
           refuse("expected NAME=VALUE");
         media.codecOptions.emplace_back(text.substr(0, equals), text.substr(equals + 1));
       }},
      {"--pixel-format", "NAME", "The video's, such as yuv444p10le. The default is the input's.",
       [&](Value name) { media.pixelFormat = name; }},
      {"--container", "NAME", "FFmpeg's, such as matroska, if the output's name does not tell it.",
       [&](Value name) { media.container = name; }},
      {"--no-sound", "", "Leave out the input's sound and subtitles.",
       [&](Value) { media.keepsSound = false; }},
      {"--ignore-damage", "", "Warn of a damaged clip, and go on with what can be read of it.",
       [&](Value) { media.ignoresDamage = true; }},
      {"--quality", "N",
       "Of JPEG and WebP, from 1 to 100. By default JPEG has 95 and WebP loses nothing.",
       [&](Value text) { media.quality = parseCount(text, 1, 100); }},
  };
}

} // namespace glslcl::run
