// Applies each effect's options to its graph before the graphs are joined.
#include "render/effects.h"

#include "media/picture.h"
#include "render/probe.h"
#include "render/wiring/uniforms.h"
#include "render/wiring/values.h"

#include <algorithm>

namespace glslcl::render {
namespace {

using effect::Dialect;
using wiring::Number;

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
      parameter.follows = wiring::expressionOf(numbers[0]).terms[0].op;
}

void applySetting(Graph &graph, const std::string &name, const std::string &text) {
  std::string choices;
  for (const effect::Parameter &parameter : graph.parameters)
    for (const auto &[choice, value] : parameter.choices) {
      if (parameter.name != name)
        continue;
      if (choice == text)
        return effect::setParameter(graph, name, {value});
      choices += (choices.empty() ? ", whose choices are " : ", ") + choice;
    }
  setNumbers(graph, name, about("the parameter " + inQuotes(name) + choices, [&] {
               return wiring::parseNumbers(text);
             }));
}

void applySampler(Graph &graph, const std::string &name, const Sampler &sampler) {
  bool found = false;
  for (effect::Pass &pass : graph.passes)
    for (effect::Binding &binding : pass.bindings)
      if (binding.name == name && !pass.isGlue) {
        binding.sampler = sampler;
        found = true;
      }
  if (!found)
    refuse("--sampler names " + inQuotes(name) + ", but the effect has no such sampler");
}

bool takesPicture(const Graph &graph) { return !graph.inputs.empty() && !graph.inputs[0].sound; }
bool asksForSize(const Effect &effect) {
  return effect.scale != 0 || effect.size[0] || effect.size[1];
}
bool isUpscaler(const Graph &it) {
  return it.dialect == Dialect::Mpv || it.dialect == Dialect::Libretro;
}

} // namespace

Graph sized(Graph graph, const Effect &effect, Fit fit, double pixelAspect, bool wantsEvenSize) {
  using effect::Expression, effect::Term;
  const effect::Size own = takesPicture(graph)
                               ? effect::sizeOf(graph.inputs[0].resource)
                               : effect::Size{graph.idleSize[0], graph.idleSize[1], 1};
  const Expression shape = own[0] * pixelAspect / own[1];
  const auto rounded = [step = wantsEvenSize ? 2 : 1](const Expression &extent) {
    return (extent / step).apply(Term::Round).apply(Term::Max, 1) * step;
  };
  const auto [width, height, depth] = effect.size;
  if (effect.scale != 0) {
    graph.size = {(own[0] * effect.scale).apply(Term::Round),
                  (own[1] * effect.scale).apply(Term::Round), 1};
  } else if (!width || !height) {
    graph.size = {width ? width : rounded(height * shape), height ? height : rounded(width / shape),
                  1};
  } else if ((fit != Fit::Contain && fit != Fit::Cover) || !takesPicture(graph)) {
    graph.size = {width, height, 1};
  } else {
    const Term::Op bound = fit == Fit::Contain ? Term::Min : Term::Max;
    graph.size = {(height * shape).apply(Term::Round).apply(bound, width),
                  (width / shape).apply(Term::Round).apply(bound, height), 1};
    return effect::chain(std::move(graph), centring(width, height));
  }
  return graph;
}

bool remembersFrames(const Graph &graph) {
  return std::ranges::any_of(graph.resources, &effect::Resource::isPersistent) ||
         std::ranges::any_of(graph.passes, [](const effect::Pass &pass) {
           return std::ranges::any_of(pass.bindings, &effect::Binding::age);
         });
}

Effects::Effects(const Job &job)
    : job_(job), effects_(job.effects), scalesItself_(effects_.size()) {
  if (effects_.empty()) { // frames are then only converted
    whole_ = graphs_.emplace_back(unchanged());
    effects_.emplace_back();
    scalesItself_.emplace_back();
    return;
  }
  for (size_t index = 0; index < effects_.size(); ++index) {
    effects_[index].parameters.clear();
    graphs_.push_back(loadOne(index, {}));
  }
  for (size_t index = 0; index < effects_.size(); ++index) {
    // A parameter that its own effect lacks goes to the first that has it.
    for (const auto &setting : job.effects[index].parameters) {
      const auto has = [&](const Graph &graph) { return hasParameter(graph, setting.first); };
      const auto other = std::ranges::find_if(graphs_, has);
      const size_t owner =
          has(graphs_[index]) || other == graphs_.end() ? index : other - graphs_.begin();
      applySetting(graphs_[owner], setting.first, setting.second);
      effects_[owner].parameters.push_back(setting);
    }
    // A size at the end of a chain goes to the upscaler or the generator before it, if there is
    // one.
    Effect &effect = effects_[index];
    if (effect.scale != 0 && (effect.size[0] || effect.size[1]))
      refuse("give --size or --scale, not both");
    for (size_t owner = index; asksForSize(effect) && !isUpscaler(graphs_[index]) && owner-- > 0 &&
                               !asksForSize(effects_[owner]);)
      if (isUpscaler(graphs_[owner]) || !takesPicture(graphs_[owner]) ||
          (owner == 0 && graphs_[0].inputs[0].isOptional && job.inputs.empty())) {
        std::swap(effects_[owner].size, effect.size);
        std::swap(effects_[owner].scale, effect.scale);
      }
  }
  whole_ = adapted({.scalesItself = std::vector<bool>(effects_.size(), true)});
}

Graph Effects::loadOne(size_t index, const Adaptation &adaptation) const {
  const wiring::WiredPass effect(effects_[index]);
  for (const std::string &path : effect.files)
    if (media::pictureTypeOfName(path))
      refuse(inQuotes(path) + " is a picture, not an effect; each input needs its own -i, and a "
                              "pattern needs quotes, as in -i '*.jpg'");
  effect::LoadOptions options = wiring::loadOptionsFor(job_, effect);
  options.planes = index == 0 ? adaptation.planes : std::nullopt;
  options.colour = adaptation.colour;
  Graph graph = effect::load(effect.files, options);
  graph.outputs.resize(1);
  // Setting one undoes this, so that a user who tries several values builds only one more kernel.
  for (effect::Parameter &parameter : graph.parameters)
    parameter.isSteady = true;

  // An ISF transition leaves it to its host to move the progress.
  const bool isOnePicture = job_.frames ? *job_.frames == 1
                                        : !job_.duration && (job_.output.empty() ||
                                                             media::pictureTypeOfName(job_.output));
  if (graph.isTransition && (!isOnePicture || job_.hold))
    setNumbers(graph, "progress", {{Number::Progress}});
  for (const wiring::Uniform &uniform : effect.uniforms)
    setNumbers(graph, uniform.name, uniform.values);
  for (const auto &[name, value] : effect.parameters)
    applySetting(graph, name, value);
  for (const auto &[name, sampler] : effect.samplers)
    applySampler(graph, name, sampler);
  for (effect::Pass &own : graph.passes)
    if (!own.isGlue && own.launch == effect::Pass::Invocations)
      wiring::chooseLaunch(effect, false, own, graph.warnings);
  if (index == 0 && !takesPicture(graph) && !job_.inputs.empty()) {
    graph.inputs.insert(graph.inputs.begin(), {"size", graph.add({"size"})});
    graph.warnings.push_back(inQuotes(graph.name) + " takes no picture, so -i gives only its size");
  }
  return graph;
}

bool Effects::has(Dialect dialect) const {
  return std::ranges::count(graphs_, dialect, &Graph::dialect) > 0;
}

bool Effects::hasSize() const {
  return std::ranges::any_of(effects_, [](const Effect &it) { return it.size[0] || it.size[1]; });
}

Graph Effects::chained(const Adaptation &adaptation, size_t count) const {
  Graph whole;
  double pixelAspect = adaptation.pixelAspect;
  for (size_t index = 0; index < count; ++index) {
    const Effect &effect = effects_[index];
    const bool reloads = graphs_[index].dialect == Dialect::Mpv &&
                         ((index == 0 && adaptation.planes) || adaptation.colour != Colour());
    Graph graph = reloads ? loadOne(index, adaptation) : graphs_[index];
    if (adaptation.isTransparent && isUpscaler(graph))
      graph = keepingAlpha(std::move(graph));
    if (asksForSize(effect) && !(index == 0 && graph.isTransition)) {
      if (!adaptation.scalesItself[index])
        graph = effect::chain(resizing(), std::move(graph));
      graph = sized(std::move(graph), effect, job_.fit, pixelAspect, adaptation.wantsEvenSize);
      pixelAspect = effect.scale != 0 ? pixelAspect : 1;
    }
    whole = index == 0 ? std::move(graph) : effect::chain(std::move(whole), std::move(graph));
  }
  return whole;
}

Adaptation Effects::adaptationFor(const Context &context, const FrameInfo &first, bool isForVideo) {
  Adaptation result = {.pixelAspect = hasSize() && !whole_.isTransition ? first.pixelAspect : 1,
                       .isTransparent = first.alpha == FrameInfo::Straight &&
                                        std::ranges::any_of(graphs_, isUpscaler),
                       .wantsEvenSize = isForVideo && hasSize()};
  for (size_t index = 0; index < graphs_.size(); ++index) {
    const Graph &graph = graphs_[index];
    std::optional<bool> &scales = scalesItself_[index];
    if (graph.dialect != Dialect::Glsl || !takesPicture(graph) || graph.inputs[0].name == "size" ||
        !asksForSize(effects_[index]) || effects_[index].groups)
      scales = true;
    if (!scales)
      scales = scalesItself(
          context,
          sized(graph, effects_[index], Fit::Stretch, result.pixelAspect, result.wantsEvenSize),
          index == 0 ? first.image : resultFor(context, chained(result, index), first.image));
    result.scalesItself.push_back(scales.value_or(false));
  }
  if (has(Dialect::Mpv)) {
    result.colour = first.colour;
    result.colour.profile.clear();
  }
  if (graphs_[0].dialect == Dialect::Mpv && !whole_.isTransition && first.planes &&
      first.planes->model <= Planes::YCgCo && !first.planes->hasAlpha) {
    result.planes = first.planes;
    result.planes->isInterlaced = false; // or a mixed clip would load the effect again and again
  }
  return result;
}

std::array<uint32_t, 2> Effects::canvasFor(const Context &context, const FrameInfo &first,
                                           bool isForVideo) const {
  Effect request = {.scale = 1};
  if (graphs_[0].isTransition && asksForSize(effects_[0]))
    request = effects_[0];
  const ImageInfo size =
      resultFor(context, sized(resizing(), request, Fit::Stretch, first.pixelAspect, isForVideo),
                first.image);
  // Few players take an odd size, which a photo may well have.
  const uint32_t mask =
      isForVideo && !first.planes && !request.size[0] && !request.size[1] ? ~1U : ~0U;
  return {std::max(size.width & mask, 1U), std::max(size.height & mask, 1U)};
}

} // namespace glslcl::render
