#include "fixture.h"

#include <cmath>

namespace glslcl::test {

using namespace effect;

Pixels greys(uint32_t width, const Codes &codes) {
  Pixels pixels = {{.width = width, .height = static_cast<uint32_t>(codes.size() / width)}};
  for (const int code : codes)
    for (const int channel : {code, code, code, 255})
      pixels.texels.push_back(static_cast<std::byte>(channel));
  return pixels;
}

Codes channelOf(const Pixels &pixels, unsigned channel) {
  std::vector<float> values(4 * size_t{pixels.info.width} * pixels.info.height);
  pixels.info.format.decode(pixels.texels, std::span(values));
  Codes codes;
  for (size_t index = channel; index < values.size(); index += 4)
    codes.push_back(static_cast<int>(std::lround(255 * values[index])));
  return codes;
}

const Context &device() {
  static const Context *const context = new Context;
  return *context;
}

EffectTest::EffectTest() {
  options.files.read = [this](const std::string &path) {
    return files.contains(path) ? std::optional(files[path]) : std::nullopt;
  };
  options.files.decode = [](std::string_view bytes) {
    return greys(1, {bytes.begin(), bytes.end()});
  };
}

Graph EffectTest::load(const std::string &path, const std::string &text) {
  files[path] = text;
  return effect::load({path}, options);
}

std::string EffectTest::failureOf(const std::string &path, const std::string &text) {
  try {
    verify(load(path, text));
  } catch (const Error &error) {
    return error.what();
  }
  return "it loads";
}

Pixels EffectTest::onOpenGl(const Graph &graph, const Run &run) {
  return reference::resultOfPeer(device(), graph, run);
}

Pixels EffectTest::onBoth(const Graph &graph, const Run &run) {
  Pixels result = reference::resultOf(Executor(device(), graph), run);
  const reference::Difference difference = reference::differenceOf(result, onOpenGl(graph, run));
  EXPECT_LT(difference.mean, 0.6);
  EXPECT_EQ(difference.shareAboveThree, 0);
  return result;
}

} // namespace glslcl::test
