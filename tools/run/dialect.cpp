// The entry points, uniforms and defaults of each dialect.
#include "run/dialect.h"

#include "run/text.h"
#include "run/values.h"

#include <algorithm>
#include <cctype>

namespace glslcl::run {
namespace {

struct DialectText {
  std::string_view version, prologue, epilogue;
};

// Browsers let a global start from a uniform, and shaders of both kinds rely on it.
constexpr std::string_view kWebGlPrologue = R"(
#ifdef GL_ES
#extension GL_EXT_shader_non_constant_global_initializers : enable
#if __VERSION__ == 100
#extension GL_OES_standard_derivatives : enable
#endif
precision highp float;
precision highp int;
#endif
)";

constexpr DialectText kShadertoyText = {"300es", R"(
#define HW_PERFORMANCE 1
uniform vec3 iResolution, iChannelResolution[4];
uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
uniform int iFrame;
uniform vec4 iMouse, iDate;
uniform highp sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
out vec4 glslcl_color;
)",
                                        R"(
void main() {
  glslcl_color = vec4(0.0, 0.0, 0.0, 1.0);
  mainImage(glslcl_color, vec2(gl_FragCoord));
  glslcl_color[3] = 1.0;
}
)"};

constexpr DialectText kTransitionText = {"100", R"(
uniform highp sampler2D from, to;
uniform float progress, ratio;
uniform vec2 glslcl_size;
vec4 getFromColor(vec2 uv) { return texture2D(from, uv); }
vec4 getToColor(vec2 uv) { return texture2D(to, uv); }
)",
                                         R"(
void main() { gl_FragColor = transition(vec2(gl_FragCoord) / glslcl_size); }
)"};

Uniform constantUniform(std::string name, std::initializer_list<double> values) {
  Uniform uniform = {std::move(name)};
  for (double value : values)
    uniform.values.push_back({Number::Literal, value});
  return uniform;
}

std::vector<Uniform> shadertoyUniforms(const DialectContext &context) {
  Number time = {Number::Time};
  std::vector<Uniform> uniforms = {
      constantUniform("iResolution", {double(context.width), double(context.height), 1}),
      constantUniform("iTimeDelta", {1 / context.framesPerSecond}),
      constantUniform("iFrameRate", {context.framesPerSecond}),
      constantUniform("iSampleRate", {44100}),
      {"iTime", {time}},
      {"iFrame", {{Number::Frame}}},
      {"iChannelTime", {time, time, time, time}},
      {"iDate", {{}, {}, {}, time}}};
  for (const auto &[name, info] : context.images)
    if (name.starts_with("iChannel"))
      uniforms.push_back(constantUniform("iChannelResolution[" + name.substr(8) + ']',
                                         {double(info.width), double(info.height), 1}));
  return uniforms;
}

// The numbers of "0.5", "true" or "vec2(1., -1.)", up to a comment or a remark that follows.
std::vector<Number> literalArguments(std::string_view text) {
  text = text.substr(0, text.find_first_of(");/*"));
  size_t open = text.find('(');
  if (open != std::string_view::npos && text.substr(0, open).find("vec") != std::string_view::npos)
    return parseNumbers(text.substr(open + 1));
  std::vector<std::string_view> words = splitWords(text, ", \t\r");
  return parseNumbers(words.empty() ? "" : words[0]);
}

// Finds `uniform T a /* = 1 */, b, c; // = 2`, where a comment serves the names before it that
// have none.
void addCommentedDefaults(std::string_view line, const Program &program,
                          std::vector<Uniform> &uniforms) {
  for (size_t open;
       (open = std::min(line.find("//"), line.find("/*"))) != std::string_view::npos;) {
    std::vector<std::string_view> names = splitWords(line.substr(0, open), ",; \t");
    size_t close = line[open + 1] == '*' ? line.find("*/", open + 2) : std::string_view::npos;
    std::string_view comment = line.substr(open + 2, close - open - 2);
    line.remove_prefix(close == std::string_view::npos ? line.size() : close + 2);
    size_t equals = comment.find_first_not_of(" \t");
    if (equals == std::string_view::npos || comment[equals] != '=')
      continue;
    for (std::string_view name : names) {
      const VariableInfo *variable = program.findUniform(name);
      if (!variable)
        continue;
      std::vector<Number> values = about("the commented default of " + inQuotes(name), [&] {
        return literalArguments(comment.substr(equals + 1));
      });
      if (values.size() == 1)
        values.resize(variable->rows, values[0]);
      uniforms.push_back({std::string(name), values});
    }
  }
}

std::vector<Uniform> transitionUniforms(const DialectContext &context) {
  std::vector<Uniform> uniforms = {
      constantUniform("glslcl_size", {double(context.width), double(context.height)}),
      constantUniform("ratio", {double(context.width) / context.height}),
      {"progress", {{Number::Progress}}}};
  for (std::string_view line : splitWords(context.source, "\r\n"))
    if (line.find("uniform") < std::min(line.find("//"), line.find("/*")))
      addCommentedDefaults(line, context.program, uniforms);
  return uniforms;
}

} // namespace

void applyDialect(Dialect dialect, CompileOptions &options) {
  if (dialect == Dialect::Glsl)
    return;
  const DialectText &text = dialect == Dialect::Shadertoy ? kShadertoyText : kTransitionText;
  if (options.version.empty())
    options.version = text.version;
  options.prologue = std::string(kWebGlPrologue) + std::string(text.prologue);
  options.epilogue = text.epilogue;
}

SamplerChoice defaultSampler(Dialect dialect, bool isPicture) {
  SamplerChoice sampler;
  if (dialect == Dialect::Shadertoy && isPicture) { // as the site sets textures, but not videos
    sampler.mipmap = SamplerChoice::Linear;
    sampler.wrap.fill(SamplerChoice::Repeat);
  }
  return sampler;
}

std::vector<Uniform> dialectUniforms(Dialect dialect, const DialectContext &context) {
  if (dialect == Dialect::Glsl)
    return {};
  std::vector<Uniform> uniforms =
      dialect == Dialect::Shadertoy ? shadertoyUniforms(context) : transitionUniforms(context);
  std::erase_if(uniforms, [&](const Uniform &u) { return !context.program.findUniform(u.name); });
  return uniforms;
}

} // namespace glslcl::run
