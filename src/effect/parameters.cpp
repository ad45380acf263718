// Finds parameters by name, and checks the values that users give them.
#include "effect/errors.h"

#include <glslcl/effect.hpp>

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

} // namespace

void setParameter(Graph &graph, std::string_view name, const std::vector<double> &value) {
  if (!std::ranges::count(graph.parameters, name, &Parameter::name))
    refuse("the effect has no parameter " + inQuotes(name) + "; " + knownParameters(graph));
  for (const Parameter &parameter : graph.parameters)
    if (parameter.name == name)
      about("the parameter " + inQuotes(name), [&] { checkValue(parameter, value); });
  for (Parameter &parameter : graph.parameters)
    if (parameter.name == name) {
      parameter.value = value;
      parameter.follows.reset();
    }
}

} // namespace glslcl::effect
