// Reads the values of options. Each function throws std::runtime_error for a bad one.
#pragma once

#include <glslcl/glslcl.hpp>

#include <charconv>
#include <stdexcept>

namespace glslcl::driver {

using Word = const std::string &;

template <typename T>
T choose(Word word, const char *what, std::initializer_list<std::pair<const char *, T>> choices) {
  std::string names;
  for (const auto &[name, value] : choices) {
    if (word == name)
      return value;
    names += (names.empty() ? "" : ", ") + std::string(name);
  }
  throw std::runtime_error("'" + word + "' is not a valid " + what + "; choose from " + names);
}

template <typename Number>
Number numberIn(Word word, const char *what) {
  Number value = 0;
  auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || *end)
    throw std::runtime_error("'" + word + "' is not a valid " + what);
  return value;
}

using Setting = std::pair<std::string, std::string>;
Setting splitAtEquals(Word word);          // NAME[=VALUE]
Setting optionallyNamed(Word word);        // [NAME=]VALUE
std::vector<double> numbersIn(Word list);  // separated by commas; true and false are 1 and 0
std::array<unsigned, 3> sizeIn(Word word); // W[xH[xD]]
double rateIn(Word word);                  // N[/D]
Stage stageNamed(Word name);
Environment environmentNamed(Word name);

} // namespace glslcl::driver
