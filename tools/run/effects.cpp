// Applies each effect's options to its graph before the graphs are joined.
#include "run/effects.h"

#include "media/picture.h"
#include "run/session.h"
#include "run/text.h"
#include "run/uniforms.h"
#include "run/values.h"

#include <algorithm>
#include <filesystem>

namespace glslcl::run {
namespace {

using effect::Graph;

Dialect dialectOf(const Pass &pass) {
  std::error_code ignored; // a pipe can be read only once, and the loader reports a missing file
  if (pass.dialect != Dialect::Detect ||
      !std::filesystem::is_regular_file(pass.shaders.back(), ignored))
    return pass.dialect;
  return effect::detectDialect(pass.shaders.back(),
                               effect::diskFiles().read(pass.shaders.back()).value_or(""));
}

bool hasParameter(const Graph &graph, const std::string &name) {
  return std::ranges::count(graph.parameters, name, &effect::Parameter::name) > 0;
}

void setNumbers(Graph &graph, const std::string &name, const std::vector<Number> &numbers) {
  std::vector<double> values;
  for (const Number &number : numbers) {
    if (number.kind != Number::Literal && numbers.size() > 1)
      refuse("only a parameter of one value can follow the clock");
    values.push_back(number.value);
  }
  effect::setParameter(graph, name, values);
  for (effect::Parameter &parameter : graph.parameters)
    if (parameter.name == name && numbers.at(0).kind != Number::Literal)
      parameter.follows = expressionOf(numbers[0]).terms[0].op;
}

void applySetting(Graph &graph, const Setting &setting) {
  std::string names;
  for (const effect::Parameter &parameter : graph.parameters)
    for (const auto &[choice, value] : parameter.choices) {
      if (parameter.name != setting.name)
        continue;
      if (choice == setting.value)
        return effect::setParameter(graph, setting.name, {value});
      names += (names.empty() ? ", whose choices are " : ", ") + choice;
    }
  setNumbers(graph, setting.name, about("the parameter " + inQuotes(setting.name) + names, [&] {
               return parseNumbers(setting.value);
             }));
}

void applySampler(Graph &graph, const SamplerChoice &choice) {
  bool found = false;
  for (effect::Pass &pass : graph.passes)
    for (effect::Binding &binding : pass.bindings)
      if (binding.name == choice.name && !pass.isGlue) {
        binding.sampler = samplerFrom(choice);
        found = true;
      }
  if (!found)
    refuse("--sampler names " + inQuotes(choice.name) + ", but the effect has no such sampler");
}

bool hasSeveralFrames(const Job &job) {
  return job.frames > 1U || job.media.duration ||
         (!job.frames && !job.output.empty() && !files::encodingOf(job.output));
}

Graph loadOne(const Job &job, const Pass &pass, const std::optional<effect::Planes> &planes) {
  effect::LoadOptions options = loadOptionsFor(job, pass);
  options.planes = planes;
  Graph graph = effect::load(pass.shaders, options);
  // An ISF transition is an effect with these names, whose host moves the progress.
  if (hasSeveralFrames(job) && std::ranges::count(graph.inputs, "endImage", &effect::Input::name) &&
      hasParameter(graph, "progress"))
    setNumbers(graph, "progress", {{Number::Progress}});
  for (const Uniform &uniform : pass.uniforms) {
    if (!uniform.path.empty())
      refuse("--uniform-file goes with --image and --save, not with -i and -o");
    setNumbers(graph, uniform.name, uniform.values);
  }
  for (const SamplerChoice &choice : pass.samplers)
    applySampler(graph, choice);
  for (effect::Pass &own : graph.passes)
    if (!own.isGlue && own.launch == effect::Pass::Invocations)
      chooseLaunch(job, pass, own);
  return graph;
}

// A size belongs to the effect that it stands in. But a filter cannot scale, so one that is given
// at the end of a chain goes to the upscaler or the generator before it.
size_t ownerOfSize(const Job &job, const std::vector<Graph> &graphs, size_t index) {
  for (size_t owner = index + 1; owner-- > 0;) {
    const Pass &pass = job.passes[owner];
    if (owner < index && (pass.size || pass.scale))
      break;
    const Dialect dialect = dialectOf(pass);
    if (dialect == Dialect::Mpv || dialect == Dialect::Libretro ||
        (owner == 0 && job.inputs.empty()) || graphs[owner].inputs.empty())
      return owner;
  }
  return index;
}

void applySize(const Pass &pass, Graph &graph, bool hasInput) {
  if (pass.size && pass.scale)
    refuse("give --size or --scale, not both");
  if (const std::optional<std::array<uint32_t, 3>> &size = pass.size)
    graph.size = {(*size)[0], (*size)[1], 1};
  if (!pass.scale)
    return;
  effect::Size size = hasInput ? effect::sizeOf(graph.inputs[0].resource)
                               : effect::Size{graph.idleSize[0], graph.idleSize[1], 1};
  for (const unsigned axis : {0, 1})
    size[axis] = (size[axis] * *pass.scale).apply(effect::Term::Round);
  graph.size = size;
}

} // namespace

effect::LoadOptions loadOptionsFor(const Job &job, const Pass &pass) {
  effect::LoadOptions options = {.dialect = pass.dialect,
                                 .scaler = job.scaler,
                                 .mediaFolder = job.mediaFolder,
                                 .tabs = pass.tabs,
                                 .channels = pass.channels};
  if (!pass.stage.empty())
    options.stage = pass.stage.starts_with("comp") ? Stage::Compute : Stage::Fragment;
  CompileOptions &compile = options.compile;
  compile.environment = job.targetEnv == "vulkan" ? Environment::Vulkan : Environment::OpenGl;
  compile.version = job.standard;
  compile.macros = pass.macros;
  compile.includer = fileIncluder(job.includeFolders);
  compile.specialization = pass.constants;
  compile.suppressWarnings = job.noWarnings;
  compile.warningsAsErrors = job.warningsAreErrors;
  compile.warnings = job.warnings;
  return options;
}

bool runsEffects(const Job &job) {
  const auto asksForEffect = [](const Pass &pass) {
    return pass.scale || !(pass.parameters.empty() && pass.tabs.empty() && pass.channels.empty());
  };
  const bool isAsked =
      !job.inputs.empty() || !job.output.empty() || std::ranges::any_of(job.passes, asksForEffect);
  if (isAsked && isWired(job))
    refuse("-i, -o, --param and --scale run whole effects, while --image, --buffer, --save and the "
           "drawing options wire passes by hand; use one way or the other");
  return isAsked || (!isWired(job) && std::ranges::any_of(job.passes, [](const Pass &pass) {
           return dialectOf(pass) > Dialect::Glsl;
         }));
}

bool hooksPlanes(const Job &job) { return dialectOf(job.passes[0]) == Dialect::Mpv; }

Graph loadEffects(const Job &job, const std::optional<effect::Planes> &planes) {
  std::vector<Graph> graphs;
  for (const Pass &pass : job.passes)
    graphs.push_back(loadOne(job, pass, graphs.empty() ? planes : std::nullopt));
  for (size_t index = 0; index < graphs.size(); ++index) {
    for (const Setting &setting : job.passes[index].parameters) {
      const auto other = std::ranges::find_if(
          graphs, [&](const Graph &graph) { return hasParameter(graph, setting.name); });
      applySetting(hasParameter(graphs[index], setting.name) || other == graphs.end()
                       ? graphs[index]
                       : *other,
                   setting);
    }
  }
  // An effect that takes no picture still takes its size from one.
  if (graphs[0].inputs.empty() && !job.inputs.empty()) {
    graphs[0].inputs.push_back({"size", graphs[0].add({"size"})});
    graphs[0].warnings.push_back(inQuotes(graphs[0].name) +
                                 " takes no picture, so -i gives only its size");
  }
  for (size_t index = 0; index < graphs.size(); ++index)
    if (const Pass &pass = job.passes[index]; pass.size || pass.scale) {
      const size_t owner = ownerOfSize(job, graphs, index);
      applySize(pass, graphs[owner],
                (owner > 0 || !job.inputs.empty()) && !graphs[owner].inputs.empty());
    }
  Graph whole = std::move(graphs[0]);
  for (Graph &next : std::span(graphs).subspan(1))
    whole = effect::chain(std::move(whole), std::move(next));
  return whole;
}

void chooseLaunch(const Job &job, const Pass &options, effect::Pass &pass) {
  const auto uses = [&](std::string_view name) {
    return pass.sources.back().text.find(name) != std::string::npos;
  };
  if (const std::optional<std::array<uint32_t, 3>> &groups = options.groups) {
    if (!reflect(pass.sources, pass.options).isCompute)
      refuse("--groups needs a compute shader");
    pass.launch = effect::Pass::Groups;
    pass.size = {(*groups)[0], (*groups)[1], (*groups)[2]};
  } else if (uses("gl_WorkGroupID") && uses("imageStore") && !uses("gl_GlobalInvocationID") &&
             !uses("gl_WorkGroupSize") && !(options.size && isWired(job)) &&
             reflect(pass.sources, pass.options).localSize[1] == 1) {
    warn(job, pass.sources.back().name +
                  " places its pixels by gl_WorkGroupID, so one invocation a pixel may not "
                  "cover the image; --groups XxY gives the count of work-groups");
  }
}

std::vector<std::string> filesOfInputs(const Job &job, const Graph &graph) {
  std::vector<std::string> files(graph.inputs.size()), unnamed;
  std::string names;
  for (const effect::Input &input : graph.inputs)
    names += (names.empty() ? "" : ", ") + input.name;
  for (const std::string &given : job.inputs) {
    const size_t equals = given.find('=');
    const auto named =
        std::ranges::find(graph.inputs, given.substr(0, equals), &effect::Input::name);
    if (equals != std::string::npos && named != graph.inputs.end())
      files[named - graph.inputs.begin()] = given.substr(equals + 1);
    else
      unnamed.push_back(given);
  }
  for (const std::string &file : unnamed) {
    const auto free = std::ranges::find(files, "");
    if (free == files.end())
      refuse("the effect has " + counted(files.size(), "input") + " (" + names +
             "), so nothing takes " + inQuotes(file));
    *free = file;
  }
  for (size_t index = 0; index < files.size(); ++index)
    if (files[index].empty() && !graph.inputs[index].isOptional)
      refuse("the effect needs a file for its input " + inQuotes(graph.inputs[index].name) +
             "; give each of " + names + " with -i");
  return files;
}

} // namespace glslcl::run
