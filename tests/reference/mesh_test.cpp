// Seeded random meshes and draw states, beside OpenGL.
#include "fixture.h"
#include "mesh.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace glslcl::reference {
namespace {

constexpr uint32_t kMeshWidth = 150, kMeshHeight = 90; // some tiles are whole, and some are not

constexpr const char *kMeshVertexShader = R"(#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 color;
out vec4 paint;
flat out float last;
void main() {
  gl_Position = position + vec4(0.11, -0.07, 0.01, 0) * gl_InstanceID * position.w;
  gl_PointSize = 1.0 + 8.0 * color.g;
  paint = color;
  last = color.b;
})";

constexpr const char *kMeshFragmentShader = R"(#version 450
in vec4 paint;
flat in float last;
layout(location = 0, index = 0) out vec4 result;
layout(location = 0, index = 1) out vec4 second;
void main() {
  result = vec4(paint.rg, 0.5 * last + 0.25 * float(gl_FrontFacing), paint.a);
  second = paint.abgr;
})";

class Meshes : public testing::Test {
protected:
  static MeshScene sceneOf(const char *fragment = kMeshFragmentShader,
                           const char *vertex = kMeshVertexShader) {
    return {vertex, fragment, kMeshWidth, kMeshHeight};
  }
  static MeshRenderer &usual() { // its kernels serve several tests
    static const auto renderer = runtimeRenderer(testContext(), sceneOf());
    return *renderer;
  }
  static unsigned rounds(unsigned few) { return isExhaustive() ? 40 * few : few; }

  float real(float low, float high) {
    return low + (high - low) * float(random_() >> 8) * 0x1p-24F;
  }
  unsigned below(unsigned end) { return random_() % end; }
  template <class Enum>
  Enum upTo(Enum last) {
    return Enum(below(unsigned(last) + 1));
  }

  MeshVertex vertexAt(float x, float y, float z, float w) {
    return {{x * w, y * w, z * w, w},
            {uint8_t(random_()), uint8_t(random_()), uint8_t(random_()), uint8_t(random_())}};
  }

  // Each group of `corners` vertices lies within `size` of a point within `spread` of the centre.
  void scatter(Mesh &mesh, unsigned groups, float size, float spread = 1.1F, unsigned corners = 3) {
    for (unsigned group = 0; group < groups; ++group) {
      const float x = real(-spread, spread), y = real(-spread, spread), z = real(-0.9F, 0.9F);
      for (unsigned i = 0; i < corners; ++i) {
        const float dx = real(-size, size), dy = real(-size, size), dz = real(-0.05F, 0.05F);
        mesh.vertices.push_back(vertexAt(x + dx, y + dy, z + dz, real(1, 3)));
      }
    }
  }

  void addIndices(Mesh &mesh, unsigned count) {
    mesh.indexBytes = 1U << below(3);
    mesh.state.primitiveRestart = below(2);
    for (unsigned i = 0; i < count; ++i)
      mesh.indices.push_back(
          mesh.state.primitiveRestart && below(7) == 0 ? UINT32_MAX : below(mesh.vertices.size()));
  }

  BlendRule blendRule() {
    return {upTo(BlendFactor::SourceAlphaSaturate), upTo(BlendFactor::OneMinusSecondAlpha),
            upTo(BlendEquation::Max)};
  }

  PixelRect rectangle() {
    return {int(below(80)) - 20, int(below(50)) - 15, 30 + below(150), 30 + below(80)};
  }

  // A few pixels may differ, where a centre lies within a rounding of an edge or of another depth.
  static void expectLikeOpenGl(const Mesh &mesh, unsigned mostPixels = 6,
                               MeshRenderer &ours = usual(), const MeshScene &scene = sceneOf(),
                               float tolerance = 0.01F) {
    testOpenGl();
    const auto theirs = openGlRenderer(scene);
    for (MeshRenderer *renderer : {&ours, theirs.get()}) {
      renderer->load(mesh);
      renderer->clear({0.25F, 0.5F, 0.75F, 0.5F}, 0.8F);
      renderer->draw();
    }
    const std::array colors = {ours.colors(), theirs->colors()},
                     depths = {ours.depths(), theirs->depths()};
    unsigned differing = 0;
    std::ostringstream first;
    for (size_t pixel = 0; pixel < depths[0].size(); ++pixel) {
      bool isSame = std::abs(depths[0][pixel] - depths[1][pixel]) < 2e-3F;
      for (size_t at = 4 * pixel; at < 4 * pixel + 4; ++at)
        isSame &= std::abs(colors[0][at] - colors[1][at]) <=
                  tolerance * std::max(std::abs(colors[1][at]), 1.0F);
      for (size_t side = 0; side < 2 && !isSame && differing < 3; ++side)
        first << pixel % scene.width << ',' << pixel / scene.width << (side ? " OpenGL " : " ours ")
              << testing::PrintToString(
                     std::vector(&colors[side][4 * pixel], &colors[side][4 * pixel + 4]))
              << " at depth " << depths[side][pixel] << '\n';
      differing += !isSame;
    }
    EXPECT_LE(differing, mostPixels) << first.str();
  }

  // How often each pixel is drawn.
  static std::vector<float> layersOf(Mesh mesh) {
    for (MeshVertex &vertex : mesh.vertices)
      vertex.color[3] = 255;
    mesh.depthTest.reset();
    mesh.state.blend = {BlendFactor::One, BlendFactor::One};
    usual().load(mesh);
    usual().clear({}, 1);
    usual().draw();
    const std::vector<float> colors = usual().colors();
    std::vector<float> layers;
    for (size_t at = 3; at < colors.size(); at += 4)
      layers.push_back(std::round(colors[at]));
    return layers;
  }

  std::mt19937 random_{26};
};

// The target is normalised, because some blends of floats would magnify their roundings without
// end.
TEST_F(Meshes, RandomStatesAgreeWithOpenGl) {
  MeshScene scene = sceneOf();
  scene.format = "rgba16";
  const auto ours = runtimeRenderer(testContext(), scene);
  for (unsigned round = 0; round < rounds(60); ++round) {
    SCOPED_TRACE(round);
    Mesh mesh{.topology = upTo(Topology::TriangleFan), .instances = 1 + below(3)};
    scatter(mesh, 1 + below(6), 0.8F);
    if (below(2))
      addIndices(mesh, 3 + below(24));
    DrawState &state = mesh.state;
    // Indices repeat triangles, whose depths then differ only by rounding.
    if (mesh.indices.empty() && below(3))
      mesh.depthTest = below(2) ? Compare::Less : Compare::GreaterEqual;
    if (below(3))
      state.blend = blendRule();
    if (below(3) == 0)
      state.alphaBlend = blendRule();
    for (float &value : state.blendConstant)
      value = real(0, 1);
    for (bool &isWritten : state.colorMask)
      isWritten = below(6) != 0;
    state.depthMask = below(3) != 0;
    state.cull = below(2) ? Cull::None : upTo(Cull::Both);
    state.frontIsClockwise = below(2);
    if (below(2))
      state.viewport = rectangle();
    if (below(2))
      state.scissor = rectangle();
    expectLikeOpenGl(mesh, 25, *ours, scene);
  }
}

TEST_F(Meshes, HugeAndTinyAndCrowdedTrianglesKeepTheirOrder) {
  Mesh mesh{
      .state = {.blend = BlendRule{BlendFactor::SourceAlpha, BlendFactor::OneMinusSourceAlpha}}};
  for (int i = 0; i < 4; ++i) {
    scatter(mesh, 3000, 0.02F);
    scatter(mesh, 1, 30);
    scatter(mesh, 2000, 0.03F, 0.02F);
  }
  expectLikeOpenGl(mesh, 20);
  mesh.depthTest = Compare::Less;
  expectLikeOpenGl(mesh, 20);
}

// More than fit in one part, or in one batch of instances, on a CPU.
TEST_F(Meshes, ALargeDrawProceedsInParts) {
  Mesh mesh = gridMesh(250'000);
  const std::vector<float> layers = layersOf(mesh);
  EXPECT_EQ(std::ranges::count(layers, 1), layers.size());
  mesh.instances = 3;
  mesh.state.blend = {BlendFactor::DestinationColor, BlendFactor::SourceColor};
  mesh.depthTest.reset();
  expectLikeOpenGl(mesh, 20);
}

TEST_F(Meshes, SharedEdgesHaveNoCracksAndNoDoubledPixels) {
  for (unsigned round = 0; round < rounds(24); ++round) {
    Mesh mesh = gridMesh(2 * (3 + round % 24) * (3 + round % 24));
    const float jitter = 0.45F / float(3 + round % 24), reach = std::pow(10.0F, float(round % 8));
    for (MeshVertex &vertex : mesh.vertices) {
      std::array<float, 2> at = {vertex.position[0], vertex.position[1]};
      const bool isBorder = std::abs(at[0]) == 1 || std::abs(at[1]) == 1;
      for (auto [value, size] : {std::pair(&at[0], kMeshWidth), {&at[1], kMeshHeight}}) {
        *value = isBorder ? *value * reach : *value + real(-jitter, jitter);
        if (!isBorder &&
            round % 2) // on a pixel's centre or corner, so that edges meet many centres
          *value = std::round(*value * float(size)) / float(size);
      }
      vertex = vertexAt(at[0], at[1], 0, round % 3 ? real(0.5F, 4) : 1);
    }
    const std::vector<float> layers = layersOf(mesh);
    EXPECT_EQ(std::ranges::count(layers, 1), layers.size()) << "round " << round;
  }
}

// From inside a closed surface, every pixel sees exactly one triangle, though many run behind the
// eye.
TEST_F(Meshes, TrianglesThatCrossTheNearPlane) {
  for (unsigned round = 0; round < rounds(12); ++round) {
    SCOPED_TRACE(round);
    Mesh around{
        .indices = {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5}};
    for (unsigned corner = 0; corner < 6; ++corner) {
      std::array at = {real(-1, 1), real(-1, 1), real(-1, 1)};
      at[corner / 2] = corner % 2 ? -5 : 5;
      around.vertices.push_back(vertexAt(0, 0, 0, 1));
      around.vertices.back().position = {0.3F * at[0], 0.3F * at[1], at[2] - 0.02F, at[2]};
    }
    const std::vector<float> layers = layersOf(around);
    EXPECT_EQ(std::ranges::count(layers, 1), layers.size());

    Mesh cut{.depthTest = Compare::Less};
    scatter(cut, 5, 1);
    for (MeshVertex &vertex : cut.vertices) {
      const float distance = real(-2, 6);
      vertex.position = {real(-3, 3), real(-3, 3), 1.5F * distance - 2.5F, distance};
    }
    expectLikeOpenGl(cut, 60);
  }
}

TEST_F(Meshes, PointsAndLines) {
  for (unsigned round = 0; round < rounds(16); ++round) {
    SCOPED_TRACE(round);
    Mesh mesh{.topology = Topology(unsigned(Topology::Points) + round % 4)};
    scatter(mesh, 8, 0.3F, 0.6F, 2);
    if (round % 8 > 3)
      addIndices(mesh, 20);
    for (MeshVertex &vertex : mesh.vertices) // drivers interpolate along lines in different ways
      vertex.color = round % 4 ? std::array<uint8_t, 4>{9, 99, vertex.color[2], 199} : vertex.color;
    expectLikeOpenGl(mesh, 8);
  }
}

TEST_F(Meshes, DerivativesDiscardClipDistancesAndPrimitiveIds) {
  const MeshScene scene = sceneOf(R"(#version 450
    in vec4 paint;
    noperspective in float linear;
    out vec4 result;
    void main() {
      result = vec4(10 * dFdxFine(paint.r), linear, gl_PrimitiveID, gl_FragCoord.w);
      if ((int(gl_FragCoord.x) + int(gl_FragCoord.y)) % 5 == 0)
        discard;
    })",
                                  R"(#version 450
    layout(location = 0) in vec4 position;
    layout(location = 1) in vec4 color;
    out vec4 paint;
    noperspective out float linear;
    void main() {
      gl_Position = position + vec4(0.1, 0, 0.02, 0) * gl_InstanceID;
      gl_ClipDistance[0] = 1 + position.x;
      paint = color;
      linear = color.g;
    })");
  for (const bool optimize : optimisations(true)) {
    const auto ours = runtimeRenderer(testContext(), scene, {.optimize = optimize});
    Mesh mesh{.instances = 2, .depthTest = Compare::Less};
    scatter(mesh, 20, 0.4F, 0.55F);
    expectLikeOpenGl(mesh, 25, *ours, scene, 0.02F);
  }
}

} // namespace
} // namespace glslcl::reference
