// Command lines of the benchmarks and the random-shader tester, from one table each.
#pragma once

#include "glslcl/glslcl.hpp"

#include <array>
#include <functional>
#include <string>
#include <vector>

namespace glslcl::reference {

struct Flag {
  const char *name;
  const char *value; // its name in the help, or null
  const char *help;
  std::function<void(const std::string &)> apply;
};

// Applies the flags and calls `body` with the operands. Handles --help and reports exceptions.
int runProgram(int argc, char **argv, const char *usage, const std::vector<Flag> &flags,
               const std::function<bool(const std::vector<std::string> &)> &body);

using Shape = std::array<unsigned, 2>;
std::vector<std::string> splitAt(const std::string &text, char separator); // without empty parts
std::vector<Shape> parseShapes(const std::string &text);                   // "4x1,8x2"
Target parseTarget(const std::string &name);
std::string spell(const Shape &shape);

} // namespace glslcl::reference
