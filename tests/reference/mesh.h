// Draws the same mesh with the runtime or with OpenGL, for tests and benchmarks.
#pragma once

#include <glslcl/runtime.hpp>

namespace glslcl::reference {

struct MeshVertex {
  std::array<float, 4> position; // at location 0
  std::array<uint8_t, 4> color;  // at location 1, normalised
};

struct Mesh {
  std::vector<MeshVertex> vertices;
  std::vector<uint32_t> indices; // may be empty; each is cut to `indexBytes`
  unsigned indexBytes = 4;
  Topology topology = Topology::Triangles;
  uint32_t instances = 1;
  std::optional<Compare> depthTest;
  DrawState state;

  std::vector<std::byte> packedIndices() const;
};

// The vertex shader has the inputs `position` and `color`, and the fragment shader has the output
// `result`.
struct MeshScene {
  std::string vertexShader, fragmentShader;
  uint32_t width, height;
  Format format = "rgba32f";
};

class MeshRenderer {
public:
  virtual ~MeshRenderer() = default;
  virtual void load(const Mesh &mesh) = 0;
  virtual void clear(const std::array<float, 4> &color, float depth) = 0;
  virtual void draw() = 0;
  virtual void finish() = 0;
  virtual std::vector<float> colors() = 0; // four for each pixel
  virtual std::vector<float> depths() = 0;
};

std::unique_ptr<MeshRenderer> runtimeRenderer(const Context &context, const MeshScene &scene,
                                              const ProgramOptions &options = {});
std::unique_ptr<MeshRenderer> openGlRenderer(const MeshScene &scene); // needs a current OpenGl

// Indexed meshes of about this many triangles. The grid fills the viewport, and the torus is seen
// in perspective.
Mesh gridMesh(unsigned triangles);
Mesh torusMesh(unsigned triangles, float aspect);

} // namespace glslcl::reference
