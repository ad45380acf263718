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
void checkClipping(Shader &shader) {
  const Variables outputs = variablesIn(shader, ir::Space::Output);
  unsigned distances = 0;
  for (const char *name : {"gl_ClipDistance", "gl_CullDistance"}) {
    const Variable *output = findWritten(outputs, name);
    if (!output)
      continue;
    if (const Variable *clipVertex = findWritten(outputs, "gl_ClipVertex"))
      output->failAgainst(*clipVertex, Diag::LinkClipVertex);
    distances += output->type()->count();
    if (distances > limits::kClipDistances)
      shader.diagnostics.report(Diag::LinkTooManyDistances, output->info.range, distances,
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

// Section 4.4.2.3.
void checkStreams(Shader &geometry) {
  bool usesOthers = false;
  ir::walk(*geometry.module, ir::OpSet{ir::Op::Call}, [&](ir::Inst &call) {
    const auto *callee = llvm::cast<ir::Function>(call.operand(0));
    usesOthers |= callee->isBuiltin && callee->name.contains("Stream") &&
                  ir::constantInt(call.operand(1)) != 0;
  });
  if (usesOthers && geometry.module->shader.primitives.output != int(ir::Primitive::Points))
    geometry.diagnostics.report(Diag::LinkStreamsNeedPoints, {});
}

bool checkNeighbours(Shader &first, Shader &second, bool startsProgram) {
  const Stage earlier = stageOf(first), later = stageOf(second);
  if ((startsProgram && earlier != Stage::Vertex) || later == Stage::Compute ||
      pipelineOrder(earlier) >= pipelineOrder(later))
    second.diagnostics.report(Diag::LinkWrongStages, {}, stageName(earlier), stageName(later));
  else if (first.isEs != second.isEs || (first.isEs && first.version != second.version))
    second.diagnostics.report(Diag::LinkVersions, {}, languageName(second), stageName(later),
                              languageName(first), stageName(earlier));
  else
    return true;
  return false;
}

bool checkProgram(llvm::ArrayRef<Shader *> stages) {
  for (size_t i = 1; i < stages.size(); ++i)
    if (!checkNeighbours(*stages[i - 1], *stages[i], i == 1))
      return false;
  for (size_t i = 0; i < stages.size(); ++i)
    if (stageOf(*stages[i]) == Stage::TessControl &&
        (i + 1 == stages.size() || stageOf(*stages[i + 1]) != Stage::TessEvaluation))
      stages[i]->diagnostics.report(Diag::LinkNoEvaluation, {});
  Shader &vertex = *stages.front();
  if (!vertex.isEs && vertex.version < 140 &&
      !findWritten(variablesIn(vertex, ir::Space::Output), "gl_Position"))
    vertex.diagnostics.report(Diag::LinkNoPosition, {}, languageName(vertex));
  if (vertex.isEs && vertex.version == 100)
    checkInvariantBuiltins(vertex, *stages.back());
  return true;
}

void linkStage(Shader &shader) {
  checkClipping(shader);
  if (stageOf(shader) == Stage::Vertex)
    placeAttributes(shader);
  else if (stageOf(shader) == Stage::Fragment)
    placeColors(shader);
  else if (stageOf(shader) == Stage::Geometry)
    checkStreams(shader);
}

} // namespace
} // namespace linker

unsigned pipelineOrder(Stage stage) {
  constexpr Stage kOrder[] = {Stage::Vertex, Stage::TessControl, Stage::TessEvaluation,
                              Stage::Geometry, Stage::Fragment};
  return llvm::find(kOrder, stage) - kOrder;
}

std::optional<unsigned> link(Shader &shader) {
  linker::linkStage(shader);
  linker::checkUniformPlaces(&shader);
  const unsigned locations = linker::placeVaryings(shader);
  return shader.diagnostics.hasErrors() ? std::nullopt : std::optional(locations);
}

std::optional<unsigned> link(Shader &vertex, Shader &fragment) {
  return link({&vertex, &fragment});
}

std::optional<unsigned> link(llvm::ArrayRef<Shader *> stages) {
  if (stages.size() == 1)
    return link(*stages.front());
  if (!linker::checkProgram(stages))
    return std::nullopt;
  for (size_t later = 0; later < stages.size(); ++later) {
    linker::linkStage(*stages[later]);
    for (size_t earlier = 0; earlier < later; ++earlier)
      linker::mergeUniforms(*stages[earlier], *stages[later]);
  }
  linker::checkUniformPlaces(stages);
  unsigned locations = 0;
  for (size_t i = 1; i < stages.size(); ++i)
    locations = linker::connectVaryings(*stages[i - 1], *stages[i]);
  if (llvm::any_of(stages, [](const Shader *each) { return each->diagnostics.hasErrors(); }))
    return std::nullopt;
  return locations;
}

} // namespace glslcl::glsl
