// gl-transitions: a function `vec4 transition(vec2 uv)` between two pictures, with y pointing up.
#include "effect/formats/commented_defaults.h"
#include "effect/formats/loaders.h"
#include "effect/formats/pictures.h"
#include "effect/formats/shader_text.h"
#include "effect/glue.h"

#include <algorithm>

namespace glslcl::effect {
namespace {

constexpr const char *kTransitionPrologue = R"(uniform sampler2D from, to;
uniform float progress, ratio;
uniform vec2 glslcl_size;
vec4 getFromColor(vec2 uv) { return texture2D(from, uv); }
vec4 getToColor(vec2 uv) { return texture2D(to, uv); }
)";
constexpr const char *kTransitionMain =
    "void main() { gl_FragColor = transition(gl_FragCoord.xy / glslcl_size); }\n";

} // namespace

Graph loadTransition(const std::vector<Text> &files, const LoadOptions &options, Collection &) {
  const Text &file = files[0];
  Graph graph;
  graph.isTransition = true;
  Pass pass = {.name = file.place.file, .options = dialectOptions(options)};
  ShaderText text(pass.name, Stage::Fragment);
  text.declare(std::string(kWebGlPrologue) + kTransitionPrologue)
      .add(file)
      .declare(kTransitionMain);
  const std::string &forced = options.compile.version;
  ProgramInfo program = chooseVersion(
      pass, {text}, forced.empty() ? std::vector<std::string>{"100", "120"} : std::vector{forced});

  for (const char *name : {"from", "to"})
    pass.bindings.push_back({name, addInput(graph, {.name = name, .isBottomUp = true})});
  for (const ResourceInfo &info : program.resources) {
    if (info.kind != ResourceInfo::Kind::Sampler || !info.used ||
        std::ranges::count(pass.bindings, info.name, &Binding::name))
      continue;
    const Input input = {info.name, kNone, true, true, "generated clouds"};
    pass.bindings.push_back({info.name, addInput(graph, input, constantImage("", clouds(256)))});
  }
  Resource result = {.name = "fragColor", .size = outputSize(), .like = graph.inputs[0].resource};
  if (mentions(reachableCode(file, pass.options), "discard"))
    result.clear.emplace();
  const Index target = graph.add(result);
  graph.outputs = {{result.name, target, true}};
  pass.bindings.push_back(outputBinding(target));
  pass.isBottomUp = true;
  pass.size = sizeOf(target);

  pass.uniforms = {addClockParameter(graph, "progress", Term::Progress),
                   {"ratio", {pass.size[0] / pass.size[1]}},
                   sizeUniform("glslcl_size", target)};
  const std::map<std::string, std::vector<double>> defaults = commentedDefaults(file, program);
  for (size_t index = 0; index < program.uniforms.size(); ++index)
    if (const auto found = defaults.find(program.uniforms[index].name); found != defaults.end())
      program.initialValues[index] = found->second;
  addOwnUniforms(graph, pass, program);
  graph.passes.push_back(std::move(pass));
  return graph;
}

} // namespace glslcl::effect
