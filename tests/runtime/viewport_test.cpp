// Draws that cover the viewport need no vertex kernel, and must look like those that have one.
#include "helpers.h"

namespace glslcl::test {
namespace {

constexpr uint64_t kTiled = 5; // launches: the two stages, and three of the rasteriser

struct Viewport : testing::Test {
  static Program make(bool optimize) {
    return sharedContext().createProgram({{"quad.vert", R"(#version 450
      uniform Camera { mat4 mvp; };
      layout(location = 0) in vec4 corner; // x and y, a varying, and a flat one
      out vec3 smooth_;
      flat out float flat_;
      void main() {
        gl_Position = mvp * vec4(corner.xy, 0, 1);
        smooth_ = corner.xyz;
        flat_ = corner.w;
      })"},
                                          {"quad.frag", R"(#version 450
      in vec3 smooth_;
      flat in float flat_;
      out vec4 color;
      void main() { color = vec4(smooth_, flat_ + gl_FragCoord.z + float(gl_FrontFacing)); })"}},
                                         {.optimize = optimize});
  }

  // Draws with both programs, and returns the number of kernels that the optimised one launched.
  uint64_t launchesOf(Topology topology, const std::vector<float> &corners, float shift = -1) {
    const Context &context = sharedContext();
    const Buffer buffer = context.createBuffer(4 * corners.size());
    buffer.upload(std::as_bytes(std::span(corners)));
    std::vector<std::vector<float>> pictures;
    uint64_t before = 0;
    for (const Program &program : {plain, optimized}) {
      const Image target = context.createImage({ImageType::D2, "rgba32f", 9, 7});
      program.setUniform<float>("mvp", {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, shift, -1, 0.5F, 1});
      program.bind("corner", buffer, {});
      program.bind("color", target);
      before = context.statistics().launches;
      program.draw(
          {.topology = topology, .vertexCount = uint32_t(corners.size() / 4), .state = state});
      target.download(std::as_writable_bytes(std::span(pictures.emplace_back(9 * 7 * 4))));
    }
    EXPECT_THAT(pictures[1], testing::Pointwise(testing::FloatNear(1e-5F), pictures[0]));
    return context.statistics().launches - before;
  }

  DrawState state;
  Program plain = make(false), optimized = make(true);
};

TEST_F(Viewport, OnlyAPlainCoverIsSureToFillItsOutputs) {
  const Context &context = sharedContext();
  const std::vector<float> strip = {0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0};
  const Buffer buffer = context.createBuffer(4 * strip.size());
  buffer.upload(std::as_bytes(std::span(strip)));
  optimized.bind("corner", buffer, {});
  optimized.bind("color", context.createImage({.width = 9, .height = 7}));
  const auto fills = [&](float shift, Draw draw) {
    optimized.setUniform<float>("mvp", {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, shift, -1, 0.5F, 1});
    draw.topology = Topology::TriangleStrip;
    draw.vertexCount = 4;
    return optimized.fillsOutputs(draw);
  };
  EXPECT_TRUE(fills(-1, {}));
  EXPECT_FALSE(fills(-0.5F, {}));
  EXPECT_FALSE(fills(-1, {.width = 8, .height = 7}));
  EXPECT_FALSE(fills(-1, {.state = {.cull = Cull::Both}}));
  for (const std::string exit : {"", "if (gl_FragCoord.x < 1.0) discard;"}) {
    const Program alone = context.createProgram(
        {{"alone.frag", "#version 330\nout vec4 o; void main() { " + exit + " o = vec4(1); }"}});
    alone.bind("o", context.createImage({.width = 9, .height = 7}));
    EXPECT_EQ(alone.fillsOutputs(), exit.empty());
  }
}

TEST_F(Viewport, ACoverFollowsTheDrawState) {
  const std::vector<float> strip = {0, 0, 1, 5, 1, 0, 2, 5, 0, 1, 4, 5, 1, 1, 5, 5};
  state = {.blend = BlendRule{BlendFactor::SourceColor},
           .frontIsClockwise = true,
           .viewport = PixelRect{-2, 1, 8, 4}};
  EXPECT_EQ(launchesOf(Topology::TriangleStrip, strip), 1);
  state.cull = Cull::Back;
  EXPECT_EQ(launchesOf(Topology::TriangleStrip, strip), 0);
}

TEST_F(Viewport, OnlyACoverWithPlanarVaryingsSkipsTheVertexKernel) {
  using enum Topology;
  const std::vector<float> strip = {0, 0, 1, 5, 1, 0, 2, 5, 0, 1, 4, 5, 1, 1, 5, 5};
  EXPECT_EQ(launchesOf(TriangleStrip, strip), 1);
  EXPECT_EQ(launchesOf(TriangleFan, {0, 0, 1, 5, 0, 1, 4, 5, 1, 1, 5, 5, 1, 0, 2, 5}), 1);
  EXPECT_EQ(launchesOf(Triangles, {0, 0, 1, 5, 2, 0, 2, 5, 0, 2, 7, 5}), 1);

  EXPECT_EQ(launchesOf(TriangleStrip, strip, -0.5F), kTiled); // it leaves a gap
  EXPECT_EQ(launchesOf(TriangleFan, strip), kTiled);          // its triangles overlap
  EXPECT_EQ(launchesOf(TriangleStrip, {0, 0, 1, 5, 1, 0, 2, 5, 0, 1, 4, 5, 1, 1, 9, 5}),
            kTiled); // bent
  EXPECT_EQ(launchesOf(TriangleStrip, {0, 0, 1, 1, 1, 0, 2, 2, 0, 1, 4, 3, 1, 1, 5, 4}),
            kTiled); // flat
  EXPECT_EQ(launchesOf(TriangleStrip, strip), 1);
}

} // namespace
} // namespace glslcl::test
