// Puts file names and source text into other languages, so that whatever they hold stays text.
#pragma once

#include <glslcl/glslcl.hpp>

namespace glslcl::driver {

// `target: sources headers`, then with `phonyHeaders` an empty rule for each header. Throws for a
// name with a line break, which make cannot spell.
std::string makeRule(const std::string &target, const std::vector<std::string> &sources,
                     const std::vector<std::string> &headers, bool phonyHeaders);

// One C string literal a line.
std::string cString(std::string_view text);

// Little-endian words in hexadecimal, separated by commas. At least one NUL ends the text.
std::string wordList(std::string_view text);

// The name and the text as // comments.
std::string asComments(const Source &source);

} // namespace glslcl::driver
