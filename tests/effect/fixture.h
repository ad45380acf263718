// Loads effects from files in memory, and renders them on OpenGL and on the device.
#pragma once

#include "pixels.h"

#include <gmock/gmock.h>

namespace glslcl::test {

using Codes = std::vector<int>;

// An rgba8 picture whose texels are these greys, opaque.
effect::Pixels greys(uint32_t width, const Codes &codes);
// One channel of a picture, in 8-bit codes.
Codes channelOf(const effect::Pixels &pixels, unsigned channel = 0);
const Context &device();

class EffectTest : public testing::Test {
protected:
  EffectTest();

  // Loads `text` as the file `path`.
  effect::Graph load(const std::string &path, const std::string &text);
  // The message with which loading or compiling it fails.
  std::string failureOf(const std::string &path, const std::string &text);

  using Run = reference::Run;
  // OpenGL compiles in a fraction of the device's time, so it serves the tests of the loaders.
  static effect::Pixels onOpenGl(const effect::Graph &graph, const Run &run);
  // The executor's result, which must be OpenGL's within a code.
  static effect::Pixels onBoth(const effect::Graph &graph, const Run &run);

  std::map<std::string, std::string> files; // a picture is its greys as bytes, in one column
  effect::LoadOptions options;
};

} // namespace glslcl::test
