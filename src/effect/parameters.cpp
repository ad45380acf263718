// Finds parameters by name, checks the values that users give them, and passes those on.
#include "effect/errors.h"
#include "effect/expression.h"
#include "effect/graph.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace glslcl::effect {
namespace {

std::string knownParameters(const Graph &graph) {
  std::string list;
  std::set<std::string_view> seen;
  for (const Parameter &parameter : graph.parameters)
    if (seen.insert(parameter.name).second)
      list += (list.empty() ? "it has " : ", ") + parameter.name;
  return list.empty() ? "it has none" : list;
}

void checkValue(const Parameter &parameter, const std::vector<double> &value) {
  const size_t needed = parameter.value.size();
  if (value.size() != needed)
    refuse("needs " + std::to_string(needed) + (needed == 1 ? " value" : " values") + ", got " +
           std::to_string(value.size()) +
           (value.size() > needed ? " (a fraction takes a point: 0.5)" : ""));
  const bool isSigned = parameter.scalar == ScalarType::Int;
  const double least = isSigned ? INT32_MIN : 0, most = isSigned ? INT32_MAX : UINT32_MAX;
  if ((isSigned || parameter.scalar == ScalarType::Uint) &&
      !std::ranges::all_of(value, [&](double number) {
        return number == std::floor(number) && number >= least && number <= most;
      }))
    refuse(isSigned ? "needs whole numbers of 32 bits" : "needs whole numbers of 32 bits, from 0");
}

void requireParameter(const Graph &graph, std::string_view name) {
  if (!std::ranges::count(graph.parameters, name, &Parameter::name))
    refuse("the effect has no parameter " + inQuotes(name) + "; " + knownParameters(graph));
}

} // namespace

void setParameter(Graph &graph, std::string_view name, const std::vector<double> &value) {
  requireParameter(graph, name);
  for (const Parameter &parameter : graph.parameters)
    if (parameter.name == name)
      about("the parameter " + inQuotes(name), [&] { checkValue(parameter, value); });
  for (Parameter &parameter : graph.parameters)
    if (parameter.name == name) {
      parameter.value = value;
      parameter.follows.reset();
      parameter.isSteady = false;
    }
}

double choiceOf(const Graph &graph, std::string_view name, std::string_view choice) {
  requireParameter(graph, name);
  std::string names;
  for (const Parameter &parameter : graph.parameters)
    for (const auto &[known, value] : parameter.choices) {
      if (parameter.name == name && known == choice)
        return value;
      if (parameter.name == name)
        names += (names.empty() ? "its choices are " : ", ") + known;
    }
  refuse("the parameter " + inQuotes(name) + " has no choice " + inQuotes(choice) + "; " +
         (names.empty() ? "it takes numbers" : names));
}

double valueOf(const Clock &clock, Term::Op term) {
  return std::array{static_cast<double>(clock.frame), clock.time, clock.timeStep,
                    clock.progress}[term - Term::Frame];
}

bool decidesThePlan(const Graph &graph, Index parameter) {
  const auto reads = [&](const Expression &expression) {
    return std::ranges::any_of(expression.terms, [&](const Term &term) {
      return term.op == Term::Parameter && term.index == parameter;
    });
  };
  const auto readsAny = [&](const Size &size) { return std::ranges::any_of(size, reads); };
  return (graph.size && readsAny(*graph.size)) ||
         std::ranges::any_of(graph.resources, readsAny, &Resource::size) ||
         std::ranges::any_of(graph.passes, [&](const Pass &pass) {
           return reads(pass.condition) || readsAny(pass.size) ||
                  std::ranges::any_of(pass.macros,
                                      [&](const auto &it) { return reads(it.second); });
         });
}

bool followClock(Graph &graph, const Clock &clock) {
  bool changesThePlan = false;
  for (Index index = 0; index < graph.parameters.size(); ++index) {
    Parameter &parameter = graph.parameters[index];
    if (!parameter.follows)
      continue;
    const double exact = valueOf(clock, *parameter.follows);
    const bool isWhole =
        parameter.scalar == ScalarType::Int || parameter.scalar == ScalarType::Uint;
    const std::vector value(parameter.value.size(), isWhole ? std::trunc(exact) : exact);
    if (std::exchange(parameter.value, value) != value)
      changesThePlan |= decidesThePlan(graph, index);
  }
  return changesThePlan;
}

CompileOptions compileOptionsOf(const Graph &graph, const Pass &pass) {
  CompileOptions options = pass.options;
  for (const auto &[name, expression] : pass.macros) {
    const double value = evaluate(expression, [&](const Term &term) {
      if (term.op != Term::Parameter)
        refuse("a macro's value may depend only on parameters");
      return graph.parameters[term.index].value[term.component];
    });
    options.macros.emplace_back(name, numberText(value));
  }
  return options;
}

} // namespace glslcl::effect
