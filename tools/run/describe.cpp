// Lists a graph's inputs, parameters, passes and layers.
#include "run/describe.h"

#include "render/host.h"
#include "render/wiring/shader.h"
#include "run/progress.h"

#include <algorithm>
#include <filesystem>
#include <set>

namespace glslcl::run {
namespace {

std::string listOf(const std::vector<double> &values) {
  std::string text;
  for (const double value : values)
    text += (text.empty() ? "" : ",") + shortest(value);
  return text;
}

std::string row(std::string left, const std::string &right) {
  if (!right.empty())
    left.resize(std::max<size_t>(left.size() + 2, 38), ' ');
  return "  " + left + right + '\n';
}

std::string parameterRow(const effect::Parameter &parameter) {
  constexpr const char *kClockNames[] = {"@frame", "@time", "the time step", "@progress"};
  std::string notes;
  const auto note = [&](const std::string &text) {
    notes += (notes.empty() || text.empty() ? "" : "; ") + text;
  };
  note((parameter.minimum.empty() ? "" : "from " + listOf(parameter.minimum)) +
       (parameter.maximum.empty()
            ? ""
            : (parameter.minimum.empty() ? "up to " : " to ") + listOf(parameter.maximum)));
  note(parameter.label);
  for (const auto &[name, value] : parameter.choices)
    note(listOf({value}) + " is " + name);
  return row(parameter.name + '=' +
                 (parameter.follows ? kClockNames[*parameter.follows - effect::Term::Frame]
                                    : listOf(parameter.value)),
             notes);
}

// Layers are found for one size and one device, so this plans an enlargement of a small picture.
std::string layerRows(const render::Job &job, const effect::Graph &graph) {
  std::string text;
  try {
    const Context context(job.context);
    const effect::Executor executor(context, graph, job.executor);
    for (size_t input = 0; input < graph.inputs.size(); ++input)
      if (!graph.inputs[input].isOptional)
        executor.setInput(input, context.createImage({.width = 320, .height = 180}));
    executor.setOutputSize(640, 360);
    for (const effect::ConvolutionInfo &layer : executor.convolutions()) {
      std::string passes;
      for (const effect::Index pass : layer.passes)
        passes += (passes.empty() ? "" : ", ") + std::to_string(pass + 1);
      text += row((layer.passes.size() > 1 ? "passes " : "pass ") + passes, layer.summary);
    }
  } catch (const Error &) {
    return {}; // there is no device, or the effect takes other inputs; a run would say which
  }
  return text.empty() ? text : "layers of a network:\n" + text;
}

std::string describeGraph(const render::Job &job, const effect::Graph &given) {
  const effect::Graph graph = effect::upright(given);
  std::string text = graph.inputs.empty() ? "inputs: none\n" : "inputs, for -i:\n";
  for (const effect::Input &input : graph.inputs)
    text += row(input.name, input.sound             ? "sound, from --sound or the clip"
                            : !input.isOptional     ? ""
                            : input.standIn.empty() ? "optional"
                                                    : "optional; else " + input.standIn);
  text += graph.parameters.empty() ? "parameters: none\n" : "parameters, for --param:\n";
  for (const effect::Parameter &parameter : graph.parameters)
    text += parameterRow(parameter);
  text += "passes:\n";
  for (size_t index = 0; index < graph.passes.size(); ++index)
    if (!graph.passes[index].isGlue)
      text += padded(std::to_string(index + 1), 5) + "  " + graph.passes[index].name + '\n';
  return text + layerRows(job, given);
}

void printWarnings(const render::Job &job, const effect::Graph &graph,
                   const std::vector<Diagnostic> &compilers) {
  Terminal terminal(true);
  std::set<std::string> said; // passes may share their code
  bool isNew = false;
  for (const Diagnostic &it : compilers)
    if (it.severity == Severity::Note ? isNew : (isNew = said.insert(it.rendered).second))
      terminal.report(it);
  const render::Host host = {job, {.report = [&](const Diagnostic &it) { terminal.report(it); }}};
  for (const std::string &message : graph.warnings)
    host.warn(message);
}

} // namespace

std::string describe(const render::Job &job) {
  using namespace render::wiring;
  if (!isWired(job)) {
    const effect::Graph graph = render::load(job);
    printWarnings(job, graph, effect::verify(graph));
    return describeGraph(job, graph);
  }
  std::string text;
  bool isEffect = !hasWires(job);
  for (const render::Effect &effect : job.effects) {
    const Shader shader(job, WiredPass(effect));
    printWarnings(job, shader.graph(), shader.program().warnings);
    text += shader.needs();
    isEffect &= job.effects.size() == 1 &&
                std::ranges::any_of(shader.program().resources, [](const ResourceInfo &it) {
                  return it.used && takesImage(it) && isWritten(it);
                });
  }
  std::error_code ignored;
  isEffect &= !std::filesystem::is_other(job.effects[0].files.back(), ignored); // to read again
  return isEffect ? text + "As an effect, with -i and -o:\n" + describeGraph(job, render::load(job))
                  : text;
}

} // namespace glslcl::run
