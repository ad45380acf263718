#include "mesh.h"

#include <cmath>
#include <cstring>
#include <numbers>

namespace glslcl::reference {
namespace {

class RuntimeMeshRenderer final : public MeshRenderer {
public:
  RuntimeMeshRenderer(const Context &context, const MeshScene &scene, const ProgramOptions &options)
      : context_(context),
        program_(context.createProgram(
            {{"mesh.vert", scene.vertexShader}, {"mesh.frag", scene.fragmentShader}}, options)),
        color_(context.createImage({ImageType::D2, scene.format, scene.width, scene.height})),
        depth_(context.createImage({ImageType::D2, "r32f", scene.width, scene.height})) {
    program_.bind("result", color_);
  }

  void load(const Mesh &mesh) override {
    const Buffer vertices = bufferOf(std::as_bytes(std::span(mesh.vertices)));
    program_.bind("position", vertices, {4, 0, sizeof(MeshVertex)});
    program_.bind("color", vertices,
                  {4, offsetof(MeshVertex, color), sizeof(MeshVertex), ScalarType::Uint8, true});
    draw_ = {.topology = mesh.topology,
             .vertexCount = uint32_t(mesh.vertices.size()),
             .instances = mesh.instances,
             .depth = mesh.depthTest ? std::optional(depth_) : std::nullopt,
             .depthCompare = mesh.depthTest.value_or(Compare::Less),
             .indexBytes = mesh.indexBytes,
             .state = mesh.state};
    if (!mesh.indices.empty())
      draw_.indices = bufferOf(mesh.packedIndices());
  }

  void clear(const std::array<float, 4> &color, float depth) override {
    color_.fill({color[0], color[1], color[2], color[3]});
    depth_.fill({depth});
  }
  void draw() override { program_.draw(draw_); }
  void finish() override { context_.finish(); }

  std::vector<float> colors() override {
    std::vector<std::byte> texels(color_.info().bytes());
    color_.download(texels);
    std::vector<float> values(4 * texels.size() / color_.info().format.bytes());
    color_.info().format.decode(texels, std::span(values));
    return values;
  }

  std::vector<float> depths() override {
    std::vector<float> values(depth_.info().bytes() / 4);
    depth_.download(std::as_writable_bytes(std::span(values)));
    return values;
  }

private:
  Buffer bufferOf(std::span<const std::byte> bytes) const {
    Buffer buffer = context_.createBuffer(bytes.size());
    buffer.upload(bytes);
    return buffer;
  }

  Context context_;
  Program program_;
  Image color_, depth_;
  Draw draw_;
};

// `positionAt` takes two numbers from 0 to 1.
template <class PositionAt>
Mesh surfaceMesh(unsigned triangles, PositionAt positionAt) {
  const auto side = uint32_t(std::lround(std::sqrt(triangles / 2.0)));
  Mesh mesh{.depthTest = Compare::Less};
  for (uint32_t row = 0; row <= side; ++row) {
    for (uint32_t column = 0; column <= side; ++column) {
      const float u = float(column) / float(side), v = float(row) / float(side);
      const auto at = uint32_t(mesh.vertices.size()), above = at + side + 1;
      mesh.vertices.push_back({positionAt(u, v), {uint8_t(255 * u), uint8_t(255 * v), 128, 255}});
      if (row < side && column < side)
        mesh.indices.insert(mesh.indices.end(), {at, at + 1, above, above, at + 1, above + 1});
    }
  }
  return mesh;
}

} // namespace

std::vector<std::byte> Mesh::packedIndices() const {
  std::vector<std::byte> bytes(indices.size() * indexBytes);
  for (size_t i = 0; i < indices.size(); ++i)
    std::memcpy(&bytes[i * indexBytes], &indices[i], indexBytes);
  return bytes;
}

std::unique_ptr<MeshRenderer> runtimeRenderer(const Context &context, const MeshScene &scene,
                                              const ProgramOptions &options) {
  return std::make_unique<RuntimeMeshRenderer>(context, scene, options);
}

Mesh gridMesh(unsigned triangles) {
  return surfaceMesh(triangles, [](float u, float v) {
    return std::array{2 * u - 1, 2 * v - 1, 0.5F * (u - v), 1.0F};
  });
}

Mesh torusMesh(unsigned triangles, float aspect) {
  return surfaceMesh(triangles, [=](float u, float v) {
    constexpr float kTurn = 2 * std::numbers::pi_v<float>, kTilt = 0.9F;
    const float radius = 1 + 0.4F * std::cos(kTurn * v), height = 0.4F * std::sin(kTurn * v);
    const float x = radius * std::cos(kTurn * u), y = radius * std::sin(kTurn * u);
    const float distance = 3.5F + y * std::sin(kTilt) - height * std::cos(kTilt);
    return std::array{2.4F * x / aspect, 2.4F * (y * std::cos(kTilt) + height * std::sin(kTilt)),
                      1.2F * distance - 2.2F, distance};
  });
}

} // namespace glslcl::reference
