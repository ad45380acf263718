// Triangles: coverage, clipping, interpolation and the depth test.
#include "host.h"

#include <gmock/gmock.h>

#include <random>

namespace glslcl::opencl {
namespace {

using test::Host;
using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

// Runs a vertex shader on `position`s, for a fragment shader whose output is the r32f image
// `value`.
Host afterVertices(const std::string &vertexBody, const std::string &fragment, Topology topology,
                   const std::vector<float> &positions) {
  std::string vertex = R"(
    in vec4 position;
    out float smoothId; flat out int flatId; noperspective out float linearId;
    void main() { gl_Position = position; smoothId = linearId = flatId = gl_VertexID;)" +
                       vertexBody + "}";
  std::string whole =
      "in float smoothId; flat in int flatId; noperspective in float linearId; out float value;" +
      fragment;
  uint32_t count = positions.size() / 4;
  Host first(vertex, ir::Stage::Vertex, whole), second(whole, ir::Stage::Fragment, vertex);
  first.bindAttribute("position", 4, positions);
  first.bindBuffer("gl_PerVertex", test::Bytes(count * first.interface().vertexBytes));
  first.run({count, 1, 1});
  second.bindBuffer("gl_PerVertex", first.contents<uint8_t>("gl_PerVertex"));
  second.launch.vertexCount = count;
  second.launch.topology = topology;
  return second;
}

std::vector<float> shade(Host &host, uint32_t width, uint32_t height) {
  host.bindImage("value", "r32f", {width, height, 1},
                 test::toBytes(std::vector<float>(width * height, -1)));
  host.run({width, height, 1}, true);
  return host.contents<float>("value");
}

// The pixels of a 4x1 viewport, where -1 is the background.
std::vector<float> drawRow(const std::string &expression, const std::vector<float> &strip,
                           const std::string &vertexBody = "") {
  Host host = afterVertices(vertexBody, "void main() { value = " + expression + "; }",
                            Topology::TriangleStrip, strip);
  return shade(host, 4, 1);
}

std::vector<int> timesShaded(Topology topology, const std::vector<float> &positions,
                             uint32_t side) {
  Host host = afterVertices("", R"(
    layout(r32i) uniform iimage2D counts;
    void main() { imageAtomicAdd(counts, ivec2(gl_FragCoord.xy), 1); })",
                            topology, positions);
  host.bindImage("counts", "r32i", {side, side, 1});
  shade(host, side, side);
  return host.contents<int>("counts");
}

const std::vector<float> kFullStrip{-1, -1, 0, 1, 1, -1, 0, 1, -1, 1, 0, 1, 1, 1, 0, 1};

TEST(Drawing, AFanShadesEveryPixelOnce) {
  std::mt19937 random(3);
  for (int round = 0; round < 6; ++round) {
    // The hub lies on a pixel's centre, so that edges run through many others.
    float x = (float(random() % 6) + 0.5F) / 3 - 1, y = (float(random() % 6) + 0.5F) / 3 - 1;
    std::vector<float> fan{x, y, 0, 1};
    for (auto [dx, dy] :
         {std::pair(1, 0), {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {1, 0}}) {
      float reach = round % 3 == 2 && dx == 1 ? 1e6 : 4, w = round % 3 == 1 ? float(2 + dy) : 1;
      fan.insert(fan.end(), {(x + reach * float(dx)) * w,
                             (y + reach * float(round % 2 ? dy : -dy)) * w, 0, w});
    }
    EXPECT_THAT(timesShaded(Topology::TriangleFan, fan, 6), Each(1)) << "round " << round;
  }
}

TEST(Drawing, LeftAndBottomEdgesAreInside) {
  constexpr float kLow = -0.25F, kHigh = 0.75F; // the centres of pixels 1 and 3
  std::vector<float> square{kLow, kLow,  0, 1, kHigh, kLow,  0, 1,
                            kLow, kHigh, 0, 1, kHigh, kHigh, 0, 1};
  EXPECT_THAT(timesShaded(Topology::TriangleStrip, square, 4),
              ElementsAre(0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0));
}

TEST(Drawing, NothingComesOfATriangleWithoutAreaOrBehindTheEye) {
  std::vector<float> list{0, 0, 0, 1,  0,   0, 0, 1, 0,  0,  0, 1,  -1, -1, 0, 1,
                          0, 0, 0, 1,  1,   1, 0, 1, -9, -9, 0, -1, 9,  -9, 0, -1,
                          0, 9, 0, -1, NAN, 0, 0, 1, 1,  1,  0, 1,  1,  -1, 0, 1};
  EXPECT_THAT(timesShaded(Topology::Triangles, list, 3), Each(0));
}

TEST(Drawing, AFloorThatRunsBehindTheEyeFillsTheLowerHalf) {
  std::vector<float> floor{-99, -1, 0, -5, 99, -1, 0, -5, 0, -1, 0, 500};
  EXPECT_THAT(timesShaded(Topology::Triangles, floor, 2), ElementsAre(1, 1, 0, 0));
}

TEST(Drawing, InterpolatesEachWay) {
  std::vector<float> wedge{-1, -9, 0, 1, -1, 9, 0, 1, 3, 0, 1.5, 3}; // ids 0 and 1 average 0.5
  auto near = [](const std::vector<float> &expected) {
    return Pointwise(FloatNear(1e-5F), expected);
  };
  EXPECT_THAT(drawRow("linearId", wedge), near({0.6875, 1.0625, 1.4375, 1.8125}));
  EXPECT_THAT(drawRow("smoothId", wedge), near({0.5 + 1.5 / 22, 0.75, 0.5 + 7.5 / 14, 1.55}));
  EXPECT_THAT(drawRow("gl_FragCoord.w", wedge), near({22 / 24.0, 18 / 24.0, 14 / 24.0, 10 / 24.0}));
  EXPECT_THAT(drawRow("gl_FragCoord.z", wedge), near({0.53125, 0.59375, 0.65625, 0.71875}));
  EXPECT_THAT(drawRow("flatId + float(gl_FrontFacing)", wedge), Each(2));
}

TEST(Drawing, AStripKeepsItsWindingAndCountsItsTriangles) {
  EXPECT_THAT(drawRow("10 * flatId + gl_PrimitiveID + 0.5 * float(gl_FrontFacing)", kFullStrip),
              ElementsAre(20.5, 20.5, 31.5, 31.5));
}

TEST(Drawing, ClipsAndCulls) {
  EXPECT_THAT(drawRow("1", kFullStrip, "gl_Position.z = 2 * position.x;"),
              ElementsAre(-1, 1, 1, -1));
  EXPECT_THAT(drawRow("1", kFullStrip, "gl_Position.z = gl_Position.w;"), Each(1));
  EXPECT_THAT(drawRow("gl_ClipDistance[1]", kFullStrip,
                      "gl_ClipDistance[0] = 1; gl_ClipDistance[1] = position.x;"),
              ElementsAre(-1, -1, 0.25, 0.75));
  EXPECT_THAT(drawRow("1", kFullStrip, "gl_CullDistance[0] = gl_VertexID - 2.5;"),
              ElementsAre(-1, -1, 1, 1));
}

TEST(Drawing, DiscardUnwindsAndSparesTheDepth) {
  Host host = afterVertices("", R"(
    float calls = 0;
    bool keep() { calls += 1; if (gl_FragCoord.x < 1) discard; return true; }
    void main() { while (keep() && calls < 2) {} value = calls; gl_FragDepth = gl_FragCoord.x / 4; })",
                            Topology::TriangleStrip, kFullStrip);
  host.bindImage("gl_FragDepth", "r32f", {4, 1, 1}, test::toBytes(std::vector<float>(4, 0.7F)));
  host.launch.depthCompare = Compare::Less;
  EXPECT_THAT(shade(host, 4, 1), ElementsAre(-1, 2, 2, -1));
  EXPECT_THAT(host.contents<float>("gl_FragDepth"), ElementsAre(0.7F, 0.375, 0.625, 0.7F));
}

TEST(Drawing, EarlyTestsKeepHiddenFragmentsFromRunning) {
  for (std::string layout : {"", "layout(early_fragment_tests) in;"}) {
    Host host =
        afterVertices("", layout + "buffer Count { int runs; }; void main() { value = ++runs; }",
                      Topology::TriangleStrip, kFullStrip);
    host.bindBuffer("Count", test::Bytes(4));
    host.bindImage("gl_FragDepth", "r32f", {2, 1, 1}, test::toBytes(std::vector<float>{0, 1}));
    host.launch.depthCompare = Compare::Less;
    EXPECT_THAT(shade(host, 2, 1), ElementsAre(-1, layout.empty() ? 2 : 1));
  }
}

TEST(Drawing, WithoutTrianglesEveryPixelIsShaded) {
  Host host(R"(
    layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;
    in float unfed;
    out float value;
    void main() { value = 10 * gl_FragCoord.y + gl_FragCoord.x + unfed; })",
            ir::Stage::Fragment);
  EXPECT_THAT(shade(host, 2, 2), ElementsAre(10, 11, 0, 1));
}

} // namespace
} // namespace glslcl::opencl
