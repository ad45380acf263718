// Runs the linker's steps, and checks the rules about built-in variables.
#include "glsl/link/link.h"

#include "glsl/link/steps.h"

namespace glslcl::glsl {
namespace linker {
namespace {

Stage stageOf(const Shader &shader) { return shader.module->shader.stage; }

std::string languageName(const Shader &shader) {
  return Language{shader.version, shader.isEs ? Profile::Es : Profile::Core}.name();
}

const Variable *findWritten(const Variables &outputs, llvm::StringRef name) {
  const Variable *output = findVariable(outputs, name);
  return output && output->info.isWritten ? output : nullptr;
}

// GLSL 4.60, section 7.1.
void checkClipping(Shader &vertex) {
  const Variables outputs = variablesIn(vertex, ir::Space::Output);
  unsigned distances = 0;
  for (const char *name : {"gl_ClipDistance", "gl_CullDistance"}) {
    const Variable *output = findWritten(outputs, name);
    if (!output)
      continue;
    if (const Variable *clipVertex = findWritten(outputs, "gl_ClipVertex"))
      output->failAgainst(*clipVertex, Diag::LinkClipVertex);
    distances += output->type()->count();
    if (distances > limits::kClipDistances)
      vertex.diagnostics.report(Diag::LinkTooManyDistances, output->info.range, distances,
                                limits::kClipDistances);
  }
}

// GLSL ES 1.00, section 4.6.4.
void checkInvariantBuiltins(Shader &vertex, Shader &fragment) {
  const Variables outputs = variablesIn(vertex, ir::Space::Output);
  const Variables inputs = variablesIn(fragment, ir::Space::Input);
  for (auto [inputName, outputName] :
       {std::pair{"gl_FragCoord", "gl_Position"}, {"gl_PointCoord", "gl_PointSize"}}) {
    const Variable *input = findVariable(inputs, inputName);
    const Variable *output = findVariable(outputs, outputName);
    if (input && input->info.isInvariant && !(output && output->info.isInvariant))
      input->fail(Diag::LinkInvariantBuiltin, outputName);
  }
}

bool checkPair(Shader &vertex, Shader &fragment) {
  if (stageOf(vertex) != Stage::Vertex || stageOf(fragment) != Stage::Fragment) {
    fragment.diagnostics.report(Diag::LinkWrongStages, {}, stageName(stageOf(vertex)),
                                stageName(stageOf(fragment)));
    return false;
  }
  if (vertex.isEs != fragment.isEs || (vertex.isEs && vertex.version != fragment.version)) {
    fragment.diagnostics.report(Diag::LinkVersions, {}, languageName(fragment),
                                languageName(vertex));
    return false;
  }
  if (!vertex.isEs && vertex.version < 140 &&
      !findWritten(variablesIn(vertex, ir::Space::Output), "gl_Position"))
    vertex.diagnostics.report(Diag::LinkNoPosition, {}, languageName(vertex));
  if (vertex.isEs && vertex.version == 100)
    checkInvariantBuiltins(vertex, fragment);
  return true;
}

void linkStage(Shader &shader) {
  if (stageOf(shader) == Stage::Vertex) {
    checkClipping(shader);
    placeAttributes(shader);
  } else if (stageOf(shader) == Stage::Fragment) {
    placeColors(shader);
  }
}

} // namespace
} // namespace linker

std::optional<unsigned> link(Shader &shader) {
  linker::linkStage(shader);
  linker::checkUniformPlaces(&shader);
  const unsigned locations = linker::placeVaryings(shader);
  return shader.diagnostics.hasErrors() ? std::nullopt : std::optional(locations);
}

std::optional<unsigned> link(Shader &vertex, Shader &fragment) {
  if (!linker::checkPair(vertex, fragment))
    return std::nullopt;
  linker::linkStage(vertex);
  linker::linkStage(fragment);
  linker::mergeUniforms(vertex, fragment);
  linker::checkUniformPlaces({&vertex, &fragment});
  const unsigned locations = linker::connectVaryings(vertex, fragment);
  if (vertex.diagnostics.hasErrors() || fragment.diagnostics.hasErrors())
    return std::nullopt;
  return locations;
}

} // namespace glslcl::glsl
