// The flags for checks and debugPrintfEXT, which the tools that run shaders share.
#pragma once

#include "common/command.h"

#include <glslcl/runtime.hpp>

#include <charconv>

namespace glslcl::tools {

// Whole numbers with commas between them.
inline std::vector<uint32_t> wholeNumbers(const std::string &flag, const std::string &text,
                                          size_t most) {
  std::vector<uint32_t> numbers;
  for (const char *at = text.data(), *end = at + text.size(); numbers.size() < most; ++at) {
    const auto parsed = std::from_chars(at, end, numbers.emplace_back());
    at = parsed.ptr;
    if (parsed.ec == std::errc() && at == end)
      return numbers;
    if (parsed.ec != std::errc() || *at != ',')
      break;
  }
  throw std::runtime_error(flag + " takes " + (most == 1 ? "a whole number" : "X,Y or X,Y,Z") +
                           ", not '" + text + "'");
}

inline std::vector<Option> debugOptions(DebugOptions &debug) {
  return {{"--check", "",
           "Report accesses out of range, stored NaNs and infinities, and barriers that only some "
           "invocations reach. Any report makes the exit status 1.",
           [&](auto &) { debug.check = true; }},
          {"--printf-at", "X,Y[,Z]", "Hear debugPrintfEXT from this pixel or invocation only.",
           [&](const std::string &text) {
             std::vector<uint32_t> at = wholeNumbers("--printf-at", text, 3);
             at.resize(3);
             debug.printOnly = {at[0], at[1], at[2]};
           }},
          {"--printf-limit", "N", "Print at most N lines a shader. The default is 1000.",
           [&](const std::string &text) {
             debug.printLimit = wholeNumbers("--printf-limit", text, 1)[0];
           }}};
}

} // namespace glslcl::tools
