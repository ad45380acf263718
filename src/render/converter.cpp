// Chains the conversions that a recipe names.
#include "render/converter.h"

#include "render/effects.h"

namespace glslcl::render {
namespace {

Graph graphFor(const Recipe &recipe) {
  Graph graph = recipe.compares ? comparing() : unchanged();
  const auto then = [&](Graph next) { graph = effect::chain(std::move(graph), std::move(next)); };
  if (recipe.colours)
    then(recolouring(recipe.colours->first, recipe.colours->second));
  if (const auto &canvas = recipe.canvas) {
    Graph fitted = sized(resizing(), {.size = {(*canvas)[0], (*canvas)[1]}}, recipe.fit,
                         recipe.pixelAspect, false);
    then(std::move(fitted));
  }
  if (recipe.ground)
    then(flattening(*recipe.ground));
  if (recipe.from)
    graph = effect::feedPlanes(std::move(graph), 0, *recipe.from);
  effect::Resource &result = graph.resources[graph.outputs[0].resource];
  result.format = recipe.format;
  result.type = recipe.type;
  if (!recipe.to)
    return graph;
  graph.outputs[0].isUnclamped = recipe.isUnclamped;
  for (int plane = 0; recipe.keepsSamples && plane < 3; ++plane)
    graph.inputs.insert(graph.inputs.begin(), {"old samples", graph.add({"old samples"})});
  return effect::emitPlanes(std::move(graph), *recipe.to,
                            recipe.keepsSamples ? recipe.to : std::nullopt);
}

} // namespace

std::vector<effect::Memory> Converter::convert(const Context &context, const Recipe &recipe,
                                               const std::vector<effect::Memory> &inputs) {
  if (recipe == Recipe{.format = recipe.format, .type = recipe.type})
    return inputs;
  const effect::Executor &executor =
      executors_.get(recipe, [&] { return effect::Executor(context, graphFor(recipe)); });
  for (Index input = 0; input < inputs.size(); ++input)
    executor.setInput(input, inputs[input]);
  executor.run();
  std::vector<effect::Memory> results;
  for (Index output = 0; output < executor.graph().outputs.size(); ++output)
    results.push_back(executor.output(output));
  return results;
}

} // namespace glslcl::render
