// Checks graphs, joins them and turns them upright.
#include "effect/graph.h"

#include "effect/errors.h"
#include "effect/expression.h"
#include "effect/glue.h"

#include <algorithm>

namespace glslcl::effect {
namespace {

void forEachResourceIndex(Graph &graph, llvm::function_ref<void(Index &)> visit) {
  const auto visitIfSet = [&](Index &index) {
    if (index != kNone)
      visit(index);
  };
  forEachExpression(graph, [&](Expression &expression) {
    for (Term &term : expression.terms)
      if (asksAboutResource(term))
        visit(term.index);
  });
  for (Resource &resource : graph.resources) {
    visitIfSet(resource.like);
    visitIfSet(resource.fallback);
  }
  for (Pass &pass : graph.passes) {
    visitIfSet(pass.depth);
    visitIfSet(pass.indices);
    for (Binding &binding : pass.bindings)
      visitIfSet(binding.resource);
  }
  for (Input &input : graph.inputs)
    visit(input.resource);
  for (Output &output : graph.outputs)
    visit(output.resource);
}

void replaceOutputSize(Graph &graph, const Size &size) {
  forEachExpression(graph, [&](Expression &expression) {
    std::vector<Term> terms;
    for (const Term &term : expression.terms) {
      if (term.op != Term::OutputWidth && term.op != Term::OutputHeight) {
        terms.push_back(term);
        continue;
      }
      const Expression &axis = size[term.op == Term::OutputHeight];
      terms.insert(terms.end(), axis.terms.begin(), axis.terms.end());
    }
    expression.terms = std::move(terms);
  });
}

// The flipped image takes the input's place in the graph, so the passes stay as they are.
void turnInput(Graph &graph, Input &input) {
  const Index flipped = input.resource;
  input.resource = graph.add(graph.resources[flipped]);
  forEachExpression(graph, [&](Expression &expression) {
    for (Term &term : expression.terms)
      if (term.op == Term::IsWritten && term.index == flipped) // it asks whether the host gave one
        term.index = input.resource;
  });
  graph.resources[flipped] = {
      .name = input.name + ", upside down", .size = sizeOf(input.resource), .like = input.resource};
  graph.passes.insert(graph.passes.begin(), gluePass(flipping(input.resource), flipped));
  graph.passes[0].isBottomUp = true;
}

// The drawn image follows the new one's format, which the host may choose.
void turnOutput(Graph &graph, Output &output) {
  const Index drawn = output.resource;
  const Resource old = graph.resources[drawn];
  output.resource =
      addGlue(graph, flipping(drawn), {output.name, sizeOf(drawn), old.format, old.like});
  graph.resources[drawn].like = output.resource;
}

// Returns `source` in the format that `wanted` declares. An integer is a normalised channel's code,
// as it would be if the picture went through a file.
Index convertedFor(Graph &graph, Index source, const Resource &wanted) {
  const std::optional<Format> from = graph.resources[source].format;
  if (!wanted.format || wanted.format == from || wanted.type != ImageType::D2)
    return source;
  const Format to = *wanted.format;
  const auto prefixOf = [](std::optional<Format> format) -> std::string {
    const ScalarType scalar = format ? format->scalar() : ScalarType::Float;
    return scalar == ScalarType::Int ? "i" : scalar == ScalarType::Uint ? "u" : "";
  };
  const std::string in = prefixOf(from), out = prefixOf(to);
  // A sampler of integers declares no format, and has one of 8 bits only as a default.
  if (!in.empty() && in == out && to.channels() == 4 && to.bits(0) == 8)
    return source;
  const Format integer = in.empty() ? to : *from;
  const std::string largest = integer.bits(0) <= 8 ? "255.0" : "65535.0";
  const std::string texel = "texelFetch(source, ivec2(gl_FragCoord.xy), 0)";
  const std::string value = in.empty() == out.empty() ? texel
                            : in.empty() ? "round(clamp(" + texel + ", 0, 1) * " + largest + ')'
                                         : texel + " / " + largest;
  const Index target =
      addGlue(graph, {"conversion to " + std::string(to.name()), {{"source", source, kNearest}}},
              {wanted.name, sizeOf(source), to});
  graph.passes.back().sources[0].text = "#version 450\nuniform " + in + "sampler2D source;\nout " +
                                        out + "vec4 result;\nvoid main() { result = " + out +
                                        "vec4(" + value + "); }\n";
  return target;
}

} // namespace

Index firstPicture(const Graph &graph) {
  return graph.inputs.empty() || graph.inputs[0].sound ? kNone : graph.inputs[0].resource;
}

void putSoundLast(Graph &graph) {
  std::stable_partition(graph.inputs.begin(), graph.inputs.end(),
                        [](const Input &input) { return !input.sound; });
}

void validate(Graph &graph) {
  forEachResourceIndex(graph, [&](Index &index) {
    if (index >= graph.resources.size())
      refuse("the graph names a resource that it does not have");
  });
  forEachExpression(graph, [&](Expression &expression) {
    if (!isWellFormed(expression))
      refuse("an expression of the graph is not in postfix order");
    for (const Term &term : expression.terms)
      if (term.op == Term::Parameter &&
          (term.index >= graph.parameters.size() ||
           term.component >= graph.parameters[term.index].value.size()))
        refuse("the graph names a parameter's value that it does not have");
  });
  for (const Parameter &parameter : graph.parameters)
    if (parameter.follows && !readsClock({*parameter.follows}))
      refuse("the parameter " + inQuotes(parameter.name) + " may follow only the clock");
  for (const Pass &pass : graph.passes)
    if (pass.launch == Pass::Copy &&
        (pass.bindings.size() != 2 || pass.bindings[0].resource == kNone ||
         pass.bindings[1].resource == kNone))
      refuse("the copy " + inQuotes(pass.name) + " needs two bindings");
  for (const Pass &pass : graph.passes)
    if (pass.indices != kNone && !graph.resources[pass.indices].isBuffer)
      refuse("the indices of " + inQuotes(pass.name) + " must be a buffer");
}

Index Graph::add(Resource resource) {
  resources.push_back(std::move(resource));
  return resources.size() - 1;
}

std::vector<Index> Graph::append(const Graph &other, const Size &otherSize,
                                 const std::map<Index, Index> &shared) {
  Graph moved = other;
  validate(moved);
  std::vector<Index> places(moved.resources.size());
  for (Index index = 0, next = resources.size(); index < places.size(); ++index)
    places[index] = shared.contains(index) ? shared.at(index) : next++;
  forEachResourceIndex(moved, [&](Index &index) { index = places[index]; });
  forEachExpression(moved, [&](Expression &expression) {
    for (Term &term : expression.terms)
      if (term.op == Term::Parameter)
        term.index += parameters.size();
  });
  replaceOutputSize(moved, otherSize);

  for (Index index = 0; index < places.size(); ++index)
    if (!shared.contains(index))
      add(std::move(moved.resources[index]));
  const auto extend = [](auto &list, auto &more) {
    std::move(more.begin(), more.end(), std::back_inserter(list));
  };
  extend(passes, moved.passes);
  extend(parameters, moved.parameters);
  extend(warnings, moved.warnings);
  return places;
}

Graph chain(Graph first, Graph second) {
  if (first.outputs.empty() || firstPicture(second) == kNone)
    refuse(first.outputs.empty() ? inQuotes(first.name) + " has no result to pass on"
                                 : inQuotes(second.name) + " has no input to take the result of " +
                                       inQuotes(first.name));
  if (first.outputs[0].isBottomUp && second.inputs[0].isBottomUp)
    first.outputs[0].isBottomUp = second.inputs[0].isBottomUp = false;
  first = upright(std::move(first));
  second = upright(std::move(second));

  const auto pictures = std::ranges::count(first.inputs, Input::NoSound, &Input::sound);
  const Index fed = second.inputs[0].resource;
  const Size size = std::exchange(second.size, std::nullopt).value_or(sizeOf(fed));
  replaceOutputSize(second, {size[0].apply(Term::Floor), size[1].apply(Term::Floor), 1});
  const Index handed = convertedFor(first, first.outputs[0].resource, second.resources[fed]);
  const std::vector<Index> places = first.append(second, outputSize(), {{fed, handed}});
  for (Input &input : std::span(second.inputs).subspan(1)) {
    input.resource = places[input.resource];
    first.inputs.push_back(input);
  }
  putSoundLast(first);
  // A filter before a transition changes only the first of its two pictures.
  first.isTransition |= second.isTransition && pictures == 1;
  first.outputs = second.outputs;
  for (Output &output : first.outputs)
    output.resource = places[output.resource];
  return first;
}

Graph upright(Graph graph) {
  validate(graph);
  for (Input &input : graph.inputs)
    if (std::exchange(input.isBottomUp, false))
      turnInput(graph, input);
  for (Output &output : graph.outputs)
    if (std::exchange(output.isBottomUp, false))
      turnOutput(graph, output);
  return graph;
}

} // namespace glslcl::effect
