// Splits, replaces, and reads the values of flags.
#include "words.h"

#include <cstdio>
#include <map>
#include <sstream>

namespace glslcl::reference {

std::vector<std::string> splitAt(const std::string &text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);)
    if (!part.empty())
      parts.push_back(part);
  return parts;
}

std::string replaceAll(std::string text, std::string_view from, const std::string &to) {
  for (size_t at = 0; (at = text.find(from, at)) != text.npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::vector<Shape> parseShapes(const std::string &text) {
  std::vector<Shape> shapes;
  for (const std::string &part : splitAt(text, ',')) {
    Shape &shape = shapes.emplace_back();
    if (std::sscanf(part.c_str(), "%ux%u", shape.data(), &shape[1]) != 2)
      throw std::runtime_error("'" + part + "' is not of the form WxH");
  }
  return shapes;
}

Target parseTarget(const std::string &name) {
  const std::map<std::string, Target> targets = {
      {"portable", Target::Portable}, {"gpu", Target::Gpu}, {"cpu", Target::Cpu}};
  if (!targets.contains(name))
    throw std::runtime_error("there is no target named " + name);
  return targets.at(name);
}

std::string spell(const Shape &shape) {
  return std::to_string(shape[0]) + "x" + std::to_string(shape[1]);
}

} // namespace glslcl::reference
