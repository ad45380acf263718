// How the code around files words and throws its errors.
#pragma once

#include <glslcl/runtime.hpp>

#include <charconv>

namespace glslcl::io {

[[noreturn]] inline void refuse(const std::string &message) {
  throw Error(Error::Kind::Usage, message);
}

inline std::string inQuotes(std::string_view text) { return "'" + std::string(text) + "'"; }

// "1 value", "3 values"
inline std::string counted(uint64_t count, const std::string &noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

// With a point in every locale.
inline std::string decimal(double value, int decimals) {
  char text[400];
  return {text, std::to_chars(text, std::end(text), value, std::chars_format::fixed, decimals).ptr};
}

// "a, b, c"
template <class Words>
std::string listed(const Words &words) {
  std::string text;
  for (const auto &word : words)
    text.append(text.empty() ? "" : ", ").append(word);
  return text;
}

// Returns what `work` returns; whatever it throws gains "`subject`: " in front.
template <class Work>
auto about(const std::string &subject, Work work) {
  try {
    return work();
  } catch (const Error &error) {
    if (!error.diagnostics().empty())
      throw; // the diagnostics say where it is
    throw Error(error.kind(), subject + ": " + error.what());
  } catch (const std::runtime_error &error) {
    refuse(subject + ": " + error.what());
  }
}

} // namespace glslcl::io
