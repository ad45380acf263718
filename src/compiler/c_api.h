// What the runtime's C API shares with the compiler's.
#pragma once

#include <glslcl/glslcl.h>
#include <glslcl/glslcl.hpp>

#include <exception>
#include <stdexcept>

struct glslcl_options {
  glslcl::CompileOptions value;
  std::exception_ptr failure; // of a setter; whoever uses the options rethrows it
};

namespace glslcl::compiler {

// Each of these checks an argument from C, and throws std::invalid_argument if it is wrong.
template <typename Enum>
Enum enumerator(int value, Enum last, const char *what) {
  if (value < 0 || value > static_cast<int>(last))
    throw std::invalid_argument(std::to_string(value) + " is not a valid " + what);
  return static_cast<Enum>(value);
}

inline Source sourceFromC(const glslcl_source &source) {
  if (!source.text && source.size)
    throw std::invalid_argument("a source has a size but no text");
  return {source.name ? source.name : "", source.size ? std::string(source.text, source.size) : "",
          enumerator(source.stage, Stage::Geometry, "stage"),
          enumerator(source.language, Language::Ir, "language")};
}

inline std::vector<Source> sourcesFromC(const glslcl_source *given, size_t count) {
  std::vector<Source> sources;
  for (size_t i = 0; given && i < count; ++i)
    sources.push_back(sourceFromC(given[i]));
  return sources;
}

} // namespace glslcl::compiler
