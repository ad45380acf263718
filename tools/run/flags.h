// glslcl-run's command line: the render library's options, and a few that only a terminal needs.
#pragma once

#include "common/command.h"
#include "io/errors.h"

#include <glslcl/render.hpp>

namespace glslcl::run {

using io::decimal, io::inQuotes, io::refuse;

struct Flags {
  enum Action : uint8_t { Run, Describe, ListDevices, Build } action = Run;
  render::Job job;
  bool quiet = false, stats = false, timesPasses = false;
  unsigned timedRuns = 0;                      // --time
  std::vector<std::array<uint32_t, 2>> pixels; // to print
  std::string passFolder;                      // --save-passes
};

tools::Command commandFor(Flags &flags); // its options fill in the flags

// With as many digits as a float has, and a point in every locale.
inline std::string shortest(double value) {
  char text[32];
  return {text, std::to_chars(text, std::end(text), value, std::chars_format::general, 7).ptr};
}

inline std::string padded(std::string text, size_t width, char filler = ' ') {
  return text.insert(0, width - std::min(width, text.size()), filler);
}

} // namespace glslcl::run
