// The small passes that the library adds around an author's: conversions, flips and scalers.
#pragma once

#include <glslcl/graph.hpp>

namespace glslcl::effect {

inline constexpr Sampler kNearest = {Filter::Nearest, Filter::Nearest};

// GLSL functions `vec3 fromSrgb(vec3)` and `vec3 toSrgb(vec3)`.
extern const char *const kSrgbFunctions;
// fromPq and toPq, where 1 is 10,000 nits, and fromHlg and toHlg, for the scene's light.
extern const char *const kHdrFunctions;

struct Glue {
  std::string name;
  std::vector<Binding> samplers; // each becomes a sampler2D
  std::vector<Uniform> uniforms; // each becomes a float or a vector
  // Statements that set `vec4 result`. They may use the pixel, `ivec2 at`, and its centre as a
  // fraction of the target, `vec2 uv`.
  std::string body;
  std::string functions; // for the body to call
};

Pass gluePass(const Glue &glue, Index target);
// Adds `target` and the pass that fills it.
Index addGlue(Graph &graph, const Glue &glue, Resource target);

// Copies `source` upside down.
Glue flipping(Index source);

Binding outputBinding(Index target);
// A Uniform of an image's width and height.
Uniform sizeUniform(std::string name, Index resource);

} // namespace glslcl::effect
