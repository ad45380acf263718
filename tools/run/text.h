// Small helpers for glslcl-run's messages.
#pragma once

#include "glslcl/runtime.hpp"

#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <string>

namespace glslcl::run {

[[noreturn]] inline void refuse(const std::string &message) { throw std::runtime_error(message); }

inline std::string inQuotes(std::string_view text) { return "'" + std::string(text) + "'"; }

inline std::string printed(const char *format, double value) {
  char text[64];
  std::snprintf(text, sizeof text, format, value);
  return text;
}

// "1 value", "3 values"
inline std::string counted(uint64_t count, const std::string &noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

// Returns what `work` returns; whatever it throws gains "`subject`: " in front.
template <class Work>
auto about(const std::string &subject, Work work) {
  try {
    return work();
  } catch (const std::runtime_error &error) {
    if (const auto *ours = dynamic_cast<const Error *>(&error);
        ours && !ours->diagnostics().empty())
      throw; // the diagnostics say where it is
    refuse(subject + ": " + error.what());
  }
}

} // namespace glslcl::run
