#include "words.h"

#include <sstream>

namespace glslcl::driver {

Setting splitAtEquals(Word word) {
  size_t equals = word.find('=');
  return {word.substr(0, equals), equals == std::string::npos ? "" : word.substr(equals + 1)};
}

Setting optionallyNamed(Word word) {
  return word.find('=') == std::string::npos ? Setting("", word) : splitAtEquals(word);
}

std::vector<double> numbersIn(Word list) {
  std::vector<double> numbers;
  std::istringstream words(list);
  for (std::string word; std::getline(words, word, ',');)
    numbers.push_back(word == "true" || word == "false" ? word == "true"
                                                        : numberIn<double>(word, "number"));
  return numbers;
}

std::array<unsigned, 3> sizeIn(Word word) {
  std::array<unsigned, 3> size = {0, 1, 1};
  std::istringstream words(word);
  std::string number;
  for (unsigned &axis : size)
    if (std::getline(words, number, 'x'))
      axis = numberIn<unsigned>(number, "size");
  if (!words.eof() || word.ends_with('x') || size[0] == 0 || size[1] == 0 || size[2] == 0)
    throw std::runtime_error("'" + word + "' is not a size, such as 1920x1080");
  return size;
}

double rateIn(Word word) {
  const size_t slash = word.find('/');
  const double rate =
      numberIn<double>(word.substr(0, slash), "rate") /
      (slash == std::string::npos ? 1 : numberIn<double>(word.substr(slash + 1), "rate"));
  if (!(rate >= 1e-3 && rate <= 1e6))
    throw std::runtime_error("'" + word + "' is not a rate from 0.001 to 1000000");
  return rate;
}

Stage stageNamed(Word name) {
  using enum Stage;
  return choose<Stage>(name, "stage",
                       {{"vertex", Vertex},
                        {"fragment", Fragment},
                        {"compute", Compute},
                        {"tesscontrol", TessControl},
                        {"tesseval", TessEvaluation},
                        {"geometry", Geometry},
                        {"vert", Vertex},
                        {"frag", Fragment},
                        {"comp", Compute},
                        {"tesc", TessControl},
                        {"tese", TessEvaluation},
                        {"geom", Geometry}});
}

Environment environmentNamed(Word name) {
  using enum Environment;
  return choose<Environment>(name, "target environment",
                             {{"opengl", OpenGl},
                              {"opengl4.5", OpenGl},
                              {"vulkan", Vulkan},
                              {"vulkan1.0", Vulkan},
                              {"vulkan1.1", Vulkan},
                              {"vulkan1.2", Vulkan},
                              {"vulkan1.3", Vulkan},
                              {"vulkan1.4", Vulkan}});
}

} // namespace glslcl::driver
