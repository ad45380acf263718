// Shadertoy and gl-transitions shaders, as GLSL with some text around it and some uniforms set.
#pragma once

#include "glslcl/runtime.hpp"
#include "run/job.h"

namespace glslcl::run {

// What a dialect's colour is called on the command line.
inline constexpr std::string_view kDialectOutput = "fragColor";

void applyDialect(Dialect dialect, CompileOptions &options);

SamplerChoice defaultSampler(Dialect dialect, bool isPicture);

struct DialectContext {
  const Program &program;
  std::string_view source;
  uint32_t width, height;
  double framesPerSecond;
  std::vector<std::pair<std::string, ImageInfo>> images; // by the shader's names
};

// The values that the dialect's own host would set.
std::vector<Uniform> dialectUniforms(Dialect dialect, const DialectContext &context);

} // namespace glslcl::run
