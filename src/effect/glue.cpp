// Writes the fragment shader around a few statements.
#include "effect/glue.h"

#include "effect/expression.h"

namespace glslcl::effect {

const char *const kSrgbFunctions = R"(vec3 fromSrgb(vec3 c) {
  return mix(c / 12.92, pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}
vec3 toSrgb(vec3 c) {
  return mix(c * 12.92, 1.055 * pow(max(c, 0.0), vec3(1 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}
)";

// ITU-R BT.2100, tables 4 and 5.
const char *const kHdrFunctions = R"(vec3 fromPq(vec3 c) {
  vec3 p = pow(clamp(c, 0.0, 1.0), vec3(32.0 / 2523));
  return pow(max(p - 0.8359375, 0.0) / (18.8515625 - 18.6875 * p), vec3(16384.0 / 2610));
}
vec3 toPq(vec3 c) {
  vec3 p = pow(max(c, 0.0), vec3(2610.0 / 16384));
  return pow((0.8359375 + 18.8515625 * p) / (1 + 18.6875 * p), vec3(2523.0 / 32));
}
vec3 fromHlg(vec3 c) {
  return mix(c * max(c, 0.0) / 3, (exp((c - 0.55991073) / 0.17883277) + 0.28466892) / 12, greaterThan(c, vec3(0.5)));
}
vec3 toHlg(vec3 c) {
  return mix(sqrt(3 * max(c, 0.0)), 0.17883277 * log(max(12 * c - 0.28466892, 1e-6)) + 0.55991073, greaterThan(c, vec3(1.0 / 12)));
}
)";

Binding outputBinding(Index target) { return {"", target}; }

Uniform sizeUniform(std::string name, Index resource) {
  return {std::move(name), {widthOf(resource), heightOf(resource)}};
}

Pass gluePass(const Glue &glue, Index target) {
  Pass pass = {.name = glue.name, .bindings = glue.samplers, .uniforms = glue.uniforms};
  pass.uniforms.push_back(sizeUniform("targetSize", target));
  std::string text = "#version 450\nout vec4 result;\n";
  for (const Binding &sampler : pass.bindings)
    text += "uniform sampler2D " + sampler.name + ";\n";
  for (const auto &[name, values] : pass.uniforms) {
    text += values.size() == 1 ? "uniform float" : "uniform vec" + std::to_string(values.size());
    text += ' ' + name + ";\n";
  }
  text += glue.functions + R"(
void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  vec2 uv = gl_FragCoord.xy / targetSize;
)" + glue.body +
          "\n}\n";
  pass.sources = {{'<' + glue.name + '>', text, Stage::Fragment}};
  pass.bindings.push_back(outputBinding(target));
  pass.size = sizeOf(target);
  pass.isGlue = true;
  return pass;
}

Index addGlue(Graph &graph, const Glue &glue, Resource target) {
  if (target.name.empty())
    target.name = glue.name;
  const Index index = graph.add(std::move(target));
  graph.passes.push_back(gluePass(glue, index));
  return index;
}

Glue flipping(Index source) {
  return {"flip",
          {{"source", source}},
          {},
          "result = texelFetch(source, ivec2(at.x, textureSize(source, 0).y - 1 - at.y), 0);"};
}

} // namespace glslcl::effect
