// Small operations on text, for command lines and generated shaders.
#pragma once

#include "glslcl/glslcl.hpp"

#include <array>
#include <string_view>

namespace glslcl::reference {

std::vector<std::string> splitAt(const std::string &text, char separator); // without empty parts
std::string replaceAll(std::string text, std::string_view from, const std::string &to);

using Shape = std::array<unsigned, 2>;
std::vector<Shape> parseShapes(const std::string &text); // "4x1,8x2"
std::string spell(const Shape &shape);
Target parseTarget(const std::string &name);

} // namespace glslcl::reference
