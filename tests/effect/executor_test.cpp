// The executor, on chains of plain GLSL: sizes, shared memory, merged passes and streams.
#include "fixture.h"

#include <algorithm>
#include <numeric>
#include <random>

namespace glslcl::test {
namespace {

using namespace effect;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Executing : public EffectTest {
protected:
  // `tap(x, y)` reads the input that many texels from the pixel, and `at(uv)` anywhere.
  Graph filter(const std::string &colour, const std::string &format = "") {
    return load("filter.comp", R"(#version 450
layout(local_size_x = 8, local_size_y = 8) in;
uniform sampler2D src;
uniform float gain = 1;
)" + (format.empty() ? "" : "layout(" + format + ") ") +
                                   R"(writeonly uniform image2D dst;
#define at(uv) texture(src, uv)
#define tap(x, y) at(uv + vec2(x, y) / size)
void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID);
  vec2 size = vec2(imageSize(dst)), uv = (pixel + 0.5) / size;
  if (any(greaterThanEqual(pixel, imageSize(dst))))
    return;
  imageStore(dst, pixel, gain * )" +
                                   colour + ");\n}");
  }

  static Graph chained(const std::vector<Graph> &graphs) {
    Graph whole = graphs[0];
    for (const Graph &next : std::span(graphs).subspan(1))
      whole = chain(whole, next);
    return whole;
  }

  // Returns the kernels that a frame launches when merged. The result must be the unmerged one.
  static uint64_t launchesOf(const Graph &graph, uint32_t width = 37) {
    std::mt19937 random(width);
    Codes codes(size_t{width} * 11);
    std::ranges::generate(codes, [&] { return random() % 256; });
    const Image input = reference::imageOf(device(), greys(width, codes));
    const Pixels apart =
        reference::pixelsOf(Executor(device(), graph, {.merge = false}).apply({input}));
    const uint64_t before = device().statistics().launches;
    const Pixels merged = reference::pixelsOf(Executor(device(), graph).apply({input}));
    const reference::Difference difference = reference::differenceOf(apart, merged);
    // The mean of two texels often lies halfway between two codes, where its last bit decides.
    EXPECT_LT(difference.mean, 0.25);
    EXPECT_EQ(difference.shareAboveThree, 0);
    return device().statistics().launches - before;
  }
};
using ExecutingText = Executing;

TEST_F(Executing, AChainConvertsToTheFormatThatAnInputDeclares) {
  const auto reading = [&](const std::string &image, const std::string &value) {
    const Graph second =
        load("second.frag", "#version 450\n" + image +
                                " src;\nout vec4 colour;\n"
                                "void main() { colour = vec4(imageLoad(src, ivec2(0)))" +
                                value + "; }");
    const Executor executor(device(), chain(filter("tap(0, 0) * 2", "rgba32f"), second));
    return channelOf(
        reference::pixelsOf(executor.apply({reference::imageOf(device(), greys(1, {200}))})));
  };
  EXPECT_THAT(reading("layout(rgba8) uniform image2D", " / 5"), ElementsAre(51));
  EXPECT_THAT(reading("layout(r16f) uniform image2D", " / 5"), ElementsAre(80));
  EXPECT_THAT(reading("layout(rgba8ui) uniform uimage2D", " / 1275"), ElementsAre(51));
}

TEST_F(Executing, ALongChainHoldsAFewImages) {
  const Executor executor(device(), chained(std::vector(50, filter("tap(1, 0)"))));
  Codes ramp(64);
  std::iota(ramp.begin(), ramp.end(), 0);
  EXPECT_EQ(channelOf(reference::pixelsOf(
                executor.apply({reference::imageOf(device(), greys(64, ramp))})))[3],
            53);
  EXPECT_EQ(executor.bytesInUse(), 3 * 4 * ramp.size());
}

TEST_F(Executing, InputsSizesAndParametersMayChangeBetweenFrames) {
  const Executor executor(device(), filter("tap(0, 0)"));
  const auto run = [&](const Pixels &input) {
    return channelOf(reference::pixelsOf(executor.apply({reference::imageOf(device(), input)})));
  };
  EXPECT_THAT([&] { executor.run(); },
              ThrowsMessage<Error>(HasSubstr("nothing is given for the input 'src'")));
  EXPECT_THAT(run(greys(1, {10})), ElementsAre(10));
  executor.setParameter("gain", {2});
  EXPECT_THAT(run(greys(2, {10, 20})), ElementsAre(20, 40));
  executor.setOutputSize(1, 1);
  EXPECT_THAT(run(greys(2, {10, 20})), ElementsAre(30));
  EXPECT_THAT([&] { executor.setParameter("gian", {1}); },
              ThrowsMessage<Error>(HasSubstr("it has gain")));
  executor.setOutputSize(1 << 30, 1 << 30);
  EXPECT_THAT([&] { executor.run(); }, ThrowsMessage<Error>(HasSubstr("must be from 1 to 131072")));
}

TEST_F(Executing, APointwisePassJoinsItsProducerWithTheFormatsRounding) {
  // Without the rounding and clamping of rgba8, the second pass would give other values.
  const Graph blur = filter("(tap(-1, 0) + tap(1, 1)) * 0.77", "rgba8");
  EXPECT_EQ(launchesOf(chained(
                {blur, filter("fract(tap(0, 0) * 51.01)", "rg16f"), filter("tap(0, 0).grba")})),
            1U);
}

TEST_F(Executing, APassThatReadsOtherTexelsStaysApart) {
  const Graph first = filter("tap(0, 0)");
  EXPECT_EQ(launchesOf(chained({first, filter("(tap(0, 0) + tap(0, 1)) / 2")})), 2U);
  EXPECT_EQ(launchesOf(chained({first, filter("at(uv * gain + 0.25 / size)")})), 2U);
}

TEST_F(Executing, MergingAssumesNothingOfAParameterThatMovesATap) {
  const Executor executor(device(),
                          chained({filter("tap(0, 0) / gain"), filter("tap(gain - 1, 0) / gain")}));
  const Image input = reference::imageOf(device(), greys(3, {10, 20, 30}));
  EXPECT_THAT(channelOf(reference::pixelsOf(executor.apply({input}))), ElementsAre(10, 20, 30));
  executor.setParameter("gain", {2});
  EXPECT_THAT(channelOf(reference::pixelsOf(executor.apply({input}))), ElementsAre(20, 30, 30));
}

TEST_F(Executing, SiblingsMergeAndUnreadPassesAreDropped) {
  const auto saving = [](const std::string &name, const std::string &value) {
    return "//!HOOK MAIN\n//!BIND HOOKED\n//!SAVE " + name + "\nvec4 hook() { return " + value +
           "; }\n";
  };
  const Graph graph = load("a.hook", saving("A", "HOOKED_texOff(1)") + saving("UNREAD", "vec4(0)") +
                                         saving("B", "HOOKED_texOff(-1)") +
                                         "//!HOOK MAIN\n//!BIND A\n//!BIND B\nvec4 hook() { return "
                                         "abs(A_texOff(1) - B_texOff(2)); }");
  EXPECT_EQ(launchesOf(graph), 2U);
}

TEST_F(Executing, APartMayReadOneImageUnderTwoNames) {
  const Graph graph = load("a.hook", R"(//!HOOK MAIN
//!BIND HOOKED
//!BIND MAINPRESUB
vec4 hook() { return (HOOKED_texOff(1) + MAINPRESUB_texOff(-1)) / 2; })");
  EXPECT_EQ(launchesOf(graph), 1U);
}

TEST_F(Executing, RandomChainsGiveTheSamePictureMergedAndApart) {
  const std::vector<std::string> colours = {"tap(0, 0).gbra",
                                            "1 - tap(0, 0)",
                                            "tap(0, 0) * 1.7 - 0.3",
                                            "tap(0, 0) * tap(0, 0).argb",
                                            "mix(tap(0, 0), vec4(uv, uv), 0.4)",
                                            "texelFetch(src, pixel, 0).rrga",
                                            "(tap(-1, 0) + tap(1, 1)) / 2",
                                            "at(uv.yx)",
                                            "max(tap(0, 0), tap(0, -2))",
                                            "(pixel.x > 9 ? tap(0, 0) : vec4(0.5))",
                                            "tap(0.5, 0)"};
  const std::vector<std::string> formats = {"",    "rgba8", "rgba16",      "rgba16f", "rgba32f",
                                            "rg8", "r16f",  "rgba8_snorm", "rgb10_a2"};
  uint64_t passes = 0, launches = 0;
  for (unsigned seed = 0; seed < (std::getenv("GLSLCL_EXHAUSTIVE") ? 100 : 2); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::vector<Graph> graphs(3 + random() % 3);
    for (Graph &graph : graphs) {
      const std::string &colour = colours[random() % colours.size()];
      graph = filter(colour, formats[random() % formats.size()]);
    }
    passes += graphs.size();
    launches += launchesOf(chained(graphs), 5 + random() % 70);
  }
  EXPECT_LT(launches, passes);
}

TEST_F(Executing, AStreamKeepsItsFramesInOrder) {
  Codes seen;
  const Stream stream(
      Executor(device(), filter("tap(0, 0)")), {{0, device().createImage({})}},
      [&](uint64_t, Stream::Frame outputs) { seen.push_back(static_cast<int>(outputs[0][0])); });
  for (uint64_t frame = 0; frame < 7; ++frame) {
    stream.nextInputs()[0][0] = static_cast<std::byte>(frame);
    stream.submit({frame}, frame != 4);
  }
  EXPECT_EQ(stream.finish()[0][0], std::byte{6});
  EXPECT_THAT(seen, ElementsAre(0, 1, 2, 3, 5, 6));
}

// The second pass would merge with the first, were it not for its state.
TEST_F(Executing, PassesHaveIndicesAndDrawState) {
  Graph graph = filter("tap(0, 0)");
  const Index first = graph.outputs[0].resource;
  const Index result = graph.outputs[0].resource =
      graph.add({.size = sizeOf(first), .clear = std::array{0.0, 0.0, 0.0, 1.0}});
  const Index indices =
      graph.add({.size = {2, 1, 1},
                 .isBuffer = true,
                 .contents = std::make_shared<std::vector<std::byte>>(2, std::byte{1})});
  graph.passes.push_back({.sources = {{"copy.frag", R"(#version 450
      uniform sampler2D src;
      out vec4 color;
      void main() { color = texelFetch(src, ivec2(gl_FragCoord.xy), 0); })"}},
                          .bindings = {{"src", first}, {"", result}},
                          .size = sizeOf(result),
                          .state = {.scissor = PixelRect{1, 0, 2, 1}}});
  graph.passes.push_back(
      {.sources = {{"a.vert", "#version 450\nvoid main() { gl_Position = vec4(0.5 * gl_VertexID - "
                              "0.75, 0, 0, 1); }"},
                   {"a.frag", "#version 450\nout vec4 color; void main() { color = vec4(0.2); }"}},
       .bindings = {{"", result}},
       .size = sizeOf(result),
       .topology = Topology::Points,
       .indices = indices,
       .indexBytes = 1,
       .state = {.blend = BlendRule{BlendFactor::One, BlendFactor::One}}});
  const Image input = reference::imageOf(device(), greys(4, {10, 20, 30, 40}));
  std::array<uint8_t, 16> got = {};
  Executor(device(), graph).apply({input}).download(std::as_writable_bytes(std::span(got)));
  EXPECT_THAT((std::array{got[0], got[4], got[8], got[12]}), ElementsAre(0, 122, 30, 0));
}

TEST_F(ExecutingText, AGraphThatMakesNoSenseIsRefused) {
  Graph graph = filter("tap(0, 0)");
  graph.passes[0].condition = Expression(1).apply(Term::Add);
  EXPECT_THAT([&] { verify(graph); }, ThrowsMessage<Error>(HasSubstr("postfix")));
  graph.passes[0].condition = sizeOf(99)[0];
  EXPECT_THAT([&] { verify(graph); },
              ThrowsMessage<Error>(HasSubstr("a resource that it does not have")));
}

TEST_F(ExecutingText, TellsDialectsApart) {
  EXPECT_EQ(detectDialect("a.GLSLP", ""), Dialect::Libretro);
  EXPECT_EQ(detectDialect("a.glsl", "// x\r\n//!HOOK LUMA\r\n"), Dialect::Mpv);
  EXPECT_EQ(detectDialect("a.fs", "\xef\xbb\xbf/*\n{}*/ void main() {}"), Dialect::Isf);
  EXPECT_EQ(detectDialect("a.glsl", "// main\nvoid mainImage() {}"), Dialect::Shadertoy);
  EXPECT_EQ(detectDialect("a.glsl", "vec4 transition(vec2 p);"), Dialect::GlTransitions);
  EXPECT_EQ(detectDialect("a.fs", "void mainImage() {} void main() {}"), Dialect::Glsl);
}

} // namespace
} // namespace glslcl::test
