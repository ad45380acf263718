// The steps between video's planes and RGB, which the mpv loader also puts hooks between.
#pragma once

#include "effect/glue.h"

#include <glslcl/effect.hpp>

namespace glslcl::effect {

Format planeFormat(const Planes &planes); // throws if they are of no known kind

struct PlaneInputs {
  Index luma, blue, red;
};
PlaneInputs addPlaneInputs(Graph &graph, const Planes &planes);

// Converts three planes in one pass, which interpolates chroma linearly.
Pass planesToRgb(const Planes &planes, std::span<const Input> inputs, const Output &rgb);

// The factor that makes the largest code read as 1, for samples that leave their top bits empty.
double codeScale(const Planes &planes);

// GLSL functions `vec3 toRgb(vec3 yuv)` and `vec3 toYuv(vec3 rgb)`, for values that codeScale has
// been applied to.
std::string colourMatrices(const Planes &planes);

// Chroma is sampled at `uv * scale + shift`, where uv is a position in the luma plane.
struct ChromaMapping {
  std::vector<Expression> scale, shift;
};
ChromaMapping chromaMapping(const Planes &planes, Index luma, Index chroma);

} // namespace glslcl::effect
