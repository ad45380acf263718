// Generated networks run as convolutions, by each method, and give what their own code gives.
#include "generator.h"
#include "pixels.h"
#include "support/support.h"

#include <gmock/gmock.h>

#include <random>

namespace glslcl::test {
namespace {

using effect::Executor, effect::Graph, effect::Pixels;
using testing::ElementsAre, testing::EndsWith, testing::IsEmpty, testing::SizeIs;

const Context &sharedContext() {
  static const Context *const context = new Context;
  return *context;
}

Graph graphOf(const std::string &text) {
  const TempDir folder;
  return effect::load({folder.write("network.glsl", text)}, {.files = effect::diskFiles()});
}

Pixels noise(uint32_t width, uint32_t height) {
  Pixels pixels = {{.width = width, .height = height}};
  std::mt19937 random;
  for (size_t index = 0; index < size_t{4} * width * height; ++index)
    pixels.texels.push_back(std::byte(index % 4 == 3 ? 255 : random()));
  return pixels;
}

Pixels resultOf(const Executor &executor, const Pixels &input) {
  return reference::pixelsOf(executor.apply({reference::imageOf(sharedContext(), input)}));
}

Pixels onOpenGl(const Graph &graph, const Pixels &input) {
  return reference::resultOfPeer(sharedContext(), graph, {{input}});
}

void expectWithinACode(const Pixels &found, const Pixels &wanted) {
  ASSERT_EQ(found.info.format, Format("rgba8"));
  ASSERT_EQ(found.texels.size(), wanted.texels.size());
  int worst = 0;
  size_t unclamped = 0;
  for (size_t index = 0; index < found.texels.size(); ++index) {
    worst = std::max(worst, std::abs(int(found.texels[index]) - int(wanted.texels[index])));
    unclamped += int(wanted.texels[index]) % 255 != 0;
  }
  EXPECT_LE(worst, 1);
  EXPECT_GT(unclamped, found.texels.size() / 3);
}

std::vector<std::string> summariesOf(const Executor &executor) {
  std::vector<std::string> summaries;
  for (const effect::ConvolutionInfo &info : executor.convolutions())
    summaries.push_back(info.summary.substr(0, info.summary.find(',')));
  return summaries;
}

const std::string kRelu = "max(x, 0.0)", kGrey = "x * 0.5 + 0.5",
                  kPrelu = "max(x, 0.0) + vec4(0.1, -0.2, 0.3, 0.4) * min(x, 0.0)";

struct Network {
  Spelling spelling;
  std::vector<Layer> layers;
  std::vector<std::string> summaries;
};

const Network kNetworks[] = {
    {Spelling::Samplers,
     {{{3, 1}, {1, 3}, kPrelu}, {{1, 1}, {3, 1}, kGrey, "max(-x, 0.0)"}},
     {"1x3 convolution of 4 channels to 12", "3x1 convolution of 12 channels to 4"}},
    {Spelling::Tile,
     {{{2, 1}, {3, 3}, kRelu}, {{2, 2}, {1, 1}, "max(x, 0.0) * 0.5 + own + 0.1"}},
     {"3x3 convolution of 4 channels to 8", "1x1 convolution of 8 channels to 16"}},
    {Spelling::Loops,
     {{{1, 1}, {5, 3}, "mix(x * 0.25, x, greaterThan(x, vec4(0))) + 0.3"}},
     {"5x3 convolution of 4 channels to 4"}},
    {Spelling::Tile,
     {{{4, 2}, {5, 5}, "tanh(x)"}, {{2, 2}, {3, 3}, kRelu}, {{1, 1}, {3, 3}, kGrey}},
     {"5x5 convolution of 4 channels to 32", "3x3 convolution of 32 channels to 16",
      "3x3 convolution of 16 channels to 4"}},
    {Spelling::Loops,
     {{{5, 1}, {7, 3}, kPrelu}, {{3, 3}, {3, 5}, "1.0 / (1.0 + exp(-x))", "abs(x)"}},
     {"7x3 convolution of 4 channels to 20", "3x5 convolution of 20 channels to 36"}},
};

struct Method {
  const char *name;
  std::optional<Target> target;
  friend void PrintTo(const Method &method, std::ostream *out) { *out << method.name; }
};
using Networks = testing::TestWithParam<Method>;

// On a CPU, the target `gpu` runs the kernel for tensor cores with its `mma` spelled out.
TEST_P(Networks, AgreeWithOpenGlAtOddSizes) {
  const bool isExhaustive = std::getenv("GLSLCL_EXHAUSTIVE");
  const size_t count = isExhaustive ? std::size(kNetworks) : GetParam().target ? 2 : 3;
  const Pixels inputs[] = {noise(401, 27), noise(9, 11), noise(67, 130)};
  for (const Network &network : std::span(kNetworks, count)) {
    const Graph graph = graphOf(networkOf(network.spelling, network.layers));
    const Executor executor(sharedContext(), graph, {.program = {.target = GetParam().target}});
    for (const Pixels &input : std::span(inputs, isExhaustive ? 3 : 1)) {
      SCOPED_TRACE(network.summaries[0] + ", at the width " + std::to_string(input.info.width));
      expectWithinACode(resultOf(executor, input), onOpenGl(graph, input));
      EXPECT_EQ(summariesOf(executor), network.summaries);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Networks,
                         testing::Values(Method{"best"}, Method{"gpu", Target::Gpu},
                                         Method{"portable", Target::Portable}),
                         testing::PrintToStringParamName());

TEST(Layers, DotProductsOfBytesAgreeWithTheirOwnCode) {
  const Graph graph = graphOf(networkOf(Spelling::Bytes, {{{1, 1}, {3, 1}, kGrey, "x - 0.5"}}));
  const Executor tuned(sharedContext(), graph), plain(sharedContext(), graph, {.convolve = false});
  expectWithinACode(resultOf(tuned, noise(35, 9)), resultOf(plain, noise(35, 9)));
  EXPECT_THAT(summariesOf(tuned), ElementsAre("3x1 convolution of 4 channels to 4"));
  EXPECT_THAT(plain.convolutions(), IsEmpty());
}

TEST(Layers, SiblingsBecomeOneUnlessThatIsTurnedOff) {
  const Graph graph = graphOf(networkOf(kNetworks[0].spelling, kNetworks[0].layers));
  const auto layersWith = [&](const effect::ExecutorOptions &options) {
    const Executor executor(sharedContext(), graph, options);
    executor.setInput(0, reference::imageOf(sharedContext(), noise(20, 20)));
    return executor.convolutions();
  };
  EXPECT_THAT(layersWith({}).at(0).passes, SizeIs(3));
  EXPECT_THAT(layersWith({.program = {.target = Target::Portable}}).at(0).summary,
              EndsWith("in tiles"));
  EXPECT_THAT(layersWith({.merge = false}), SizeIs(4));
  EXPECT_THAT(layersWith({.program = {.optimize = false}}), IsEmpty());
}

// The first pass writes its channels in two blocks, and the second lets four pixels take turns.
TEST(Layers, FragmentsMayChooseTheirWeightsByWhereTheyLie) {
  const auto pass = [](const std::string &position, const std::string &body) {
    return R"(#version 450
#pragma format R16G16B16A16_SFLOAT
layout(push_constant) uniform Push { vec4 SourceSize; uint FrameCount; vec4 OriginalSize; } push;
layout(std140, binding = 0) uniform UBO { mat4 MVP; };
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() { gl_Position = )" +
           position + R"(; uv = TexCoord; }
#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 2) uniform sampler2D Source;
#define WEIGHTS(n) mat4(1, -2, 3, n, -4, n, 5, -6, n, 2, -7, 1, 3, -1, -n, 2) / 16
void main() {
  ivec2 size = ivec2(push.OriginalSize), pixel = ivec2(gl_FragCoord);
  color = vec4(0.4);)" +
           body + "}\n";
  };
  const std::string first = R"(
  for (int dy = -1; dy <= 1; ++dy) {
    vec4 tap = texture(Source, vec2(fract(2 * uv.x), uv.y + dy * push.SourceSize.w));
    if (pixel.x / size.x == 0) color += WEIGHTS(dy) * tap; else color += tap * WEIGHTS(dy);
  })",
                    second = R"(
  int part = pixel.x % 2 + pixel.y % 2 * 2;
  for (int i = 0; i < 4; ++i) {
    ivec2 p = pixel / 2 + ivec2(i / 2, 0);
    vec4 tap = p.x < size.x ? texelFetch(Source, p + ivec2(i % 2 * size.x, 0), 0) : vec4(0);
    color += (WEIGHTS(i - part) * max(tap, 0.0) + max(tap, 0.0) * WEIGHTS(part)) / 4;
  })";
  const TempDir folder;
  const auto presetWith = [&](const std::string &position) {
    folder.write("a.slang", pass("MVP * Position", first));
    folder.write("b.slang", pass(position, second));
    return effect::load({folder.write("net.slangp", R"(shaders = 2
shader0 = a.slang
wrap_mode0 = clamp_to_edge
scale_type0 = source
scale_x0 = 2
scale_y0 = 1
shader1 = b.slang
scale_type1 = source
scale_x1 = 1
scale_y1 = 2
)")});
  };
  const Pixels input = noise(35, 9);
  const auto executorOf = [&](const Graph &graph, const effect::ExecutorOptions &options) {
    Executor executor(sharedContext(), graph, options);
    executor.setOutputSize(70, 18);
    executor.setInput(0, reference::imageOf(sharedContext(), input));
    return executor;
  };
  const Graph graph = presetWith("MVP * Position");
  const Pixels wanted = resultOf(executorOf(graph, {.convolve = false}), input);
  for (const Target target : {Target::Cpu, Target::Gpu}) {
    const Executor executor = executorOf(graph, {.program = {.target = target}});
    expectWithinACode(resultOf(executor, input), wanted);
    EXPECT_THAT(summariesOf(executor), ElementsAre("1x3 convolution of 4 channels to 8",
                                                   "3x1 convolution of 8 channels to 16"));
  }
  for (const char *position :
       {"MVP * Position * vec4(0.9, 1, 1, 1)", "MVP * Position + vec4(push.FrameCount, 0, 0, 0)"})
    EXPECT_THAT(executorOf(presetWith(position), {}).convolutions(), SizeIs(1)) << position;
}

// A slider must never be frozen into the weights.
TEST(Layers, OneThatReadsAParameterKeepsItsOwnCode) {
  Graph graph = graphOf("//!PARAM gain\n//!TYPE DYNAMIC float\n0.5\n\n" +
                        networkOf(Spelling::Samplers, {{{1, 1}, {3, 1}, "x * gain + 0.5"}}));
  const Executor executor(sharedContext(), graph);
  const Pixels input = noise(20, 20);
  expectWithinACode(resultOf(executor, input), onOpenGl(graph, input));
  executor.setParameter("gain", {0.25});
  effect::setParameter(graph, "gain", {0.25});
  expectWithinACode(resultOf(executor, input), onOpenGl(graph, input));
}

} // namespace
} // namespace glslcl::test
