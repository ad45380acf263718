// A result depends on its inputs alone, and an effect that cannot fit is refused.
#include "fixture.h"

#include <algorithm>
#include <random>
#include <set>

namespace glslcl::test {
namespace {

using namespace effect;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Safety : public EffectTest {
protected:
  static Pixels noise(uint32_t width, uint32_t height) {
    Pixels pixels{{ImageType::D2, "rgba8", width, height}};
    std::mt19937 random(1);
    while (pixels.texels.size() < pixels.info.bytes())
      pixels.texels.push_back(std::byte(random()));
    return pixels;
  }

  static Codes apply(const Executor &executor, const Pixels &input) {
    return channelOf(
        reference::pixelsOf(executor.apply({reference::imageOf(executor.context(), input)})));
  }

  Graph fragment(const std::string &colour) {
    return load("pass.frag", R"(#version 330
uniform sampler2D src;
uniform float seed = 0.37, grain = 1.7;
out vec4 o;
#define hash(x) vec4(fract(sin(dot(x, vec2(12.9898, 78.233))) * 43758.5453))
void main() {
  vec4 c = texture(src, gl_FragCoord.xy / vec2(textureSize(src, 0)));
  o = )" + colour + ";\n}");
  }
};

TEST_F(Safety, AHashIsTheSameInEveryVariant) {
  // The first pass has nothing sensitive of its own, but the second hashes what it writes.
  Graph graph = chain(fragment("c * seed * grain + exp(-grain)"),
                      fragment("hash(c.rg + gl_FragCoord.xy / grain * seed)"));
  graph.resources[graph.passes[0].bindings.back().resource].format = "rgba32f";
  const Pixels input = noise(64, 16);
  const auto resultWith = [&](Tuning tuning, bool merges) {
    return apply(Executor(Context({.tuning = tuning}), graph, {.merge = merges}), input);
  };
  const Codes general = resultWith(Tuning::Off, false);
  EXPECT_GT(std::set(general.begin(), general.end()).size(), 100);
  EXPECT_EQ(resultWith(Tuning::Eager, false), general);
  EXPECT_EQ(resultWith(Tuning::Eager, true), general);
}

TEST_F(Safety, WhatAHookLeavesUnwrittenIsZero) {
  const Executor executor(device(), load("discard.hook", R"(//!HOOK MAIN
//!BIND HOOKED
vec4 hook() {
  vec4 c = HOOKED_tex(HOOKED_pos);
  if (c.r < 0.5)
    discard;
  return c;
})"));
  EXPECT_EQ(apply(executor, greys(2, {200, 210})), (Codes{200, 210}));
  EXPECT_EQ(apply(executor, greys(2, {10, 220})), (Codes{0, 220}));
}

TEST_F(Safety, WhatAQuadStopsCoveringIsZero) {
  const Executor executor(device(), load("slide.glsl", R"(#if defined(VERTEX)
attribute vec4 VertexCoord;
uniform mat4 MVPMatrix;
uniform int FrameCount;
void main() { gl_Position = MVPMatrix * VertexCoord + vec4(FrameCount, 0, 0, 0); }
#elif defined(FRAGMENT)
void main() { gl_FragColor = vec4(1); }
#endif)"));
  const auto frame = [&](uint64_t number) {
    const Image input = reference::imageOf(device(), greys(2, {9, 9}));
    return channelOf(reference::pixelsOf(executor.apply({input}, {number})));
  };
  EXPECT_EQ(frame(0), (Codes{255, 255}));
  EXPECT_EQ(frame(1), (Codes{0, 255}));
}

TEST_F(Safety, TooManyPassesAreRefused) {
  Graph graph = fragment("c");
  graph.passes.resize(1025, Pass(graph.passes[0]));
  EXPECT_THAT([&] { Executor(device(), graph); },
              ThrowsMessage<Error>(HasSubstr("1025 passes, and the limit is 1024")));
}

TEST_F(Safety, ImagesThatTogetherExceedTheMemoryAreRefused) {
  Graph graph = fragment("c");
  Binding &source = *std::ranges::find(graph.passes[0].bindings, "src", &Binding::name);
  source.age = device().device().memoryBytes / (uint64_t{4} * 2048 * 2048) + 1;
  const Executor executor(device(), graph);
  executor.setInput(0, device().createImage({.width = 2048, .height = 2048}));
  EXPECT_THAT([&] { executor.prepare(); }, ThrowsMessage<Error>(HasSubstr("MiB of memory")));
  EXPECT_EQ(executor.bytesInUse(), 0);
}

} // namespace
} // namespace glslcl::test
