// How the effect library words and throws its errors.
#pragma once

#include <glslcl/runtime.hpp>

namespace glslcl::effect {

[[noreturn]] inline void refuse(const std::string &message) {
  throw Error(Error::Kind::Usage, message);
}

inline std::string inQuotes(std::string_view text) { return "'" + std::string(text) + "'"; }

// Returns what `work` returns. An error gains "`subject`: " in front, unless the compiler's
// diagnostics already say where it is.
template <class Work>
auto about(const std::string &subject, Work work) {
  try {
    return work();
  } catch (const Error &error) {
    if (!error.diagnostics().empty())
      throw;
    throw Error(error.kind(), subject + ": " + error.what());
  }
}

} // namespace glslcl::effect
