// Texture calls on samplers of one shape, batched into a shader and compared with OpenGL.
#pragma once

#include "fixture.h"

#include <random>

namespace glslcl::reference {

// Every call that GLSL 4.50 has for a sampler type. `S` stands for the sampler.
std::vector<std::string> textureCalls(const ShapeTraits &shape, bool isShadow);

// The probes keep clear of every point where a result jumps, such as a texel's edge or the half-way
// point between levels, because OpenGL lets drivers round there as they like.
class SamplingScript {
public:
  SamplingScript(const ShapeTraits &shape, Stage stage);
  void add(Format format, bool isShadow, const Sampler &sampler,
           const std::vector<std::string> &calls);
  void expectOpenGlsResults(bool optimize) const;

private:
  struct Probe {
    std::array<float, 4> position, stepX, stepY; // the layer is last; steps span a texel
    float wholeLod, quarter, reference, divisor;
    std::array<int32_t, 4> texel; // then the level or sample
  };
  struct Call {
    std::string text;
    double tolerance;
  };

  unsigned below(unsigned bound) { return random_() % bound; }
  Probe randomProbe();
  void aimAtCube(Probe &probe);
  Texture randomTexture(Format format, bool isShadow, bool hasMipmaps);

  const ShapeTraits &shape_;
  ImageInfo size_;
  Task task_;
  std::vector<Call> calls_;
  std::string declarations_, body_;
  std::mt19937 random_{3};
};

} // namespace glslcl::reference
