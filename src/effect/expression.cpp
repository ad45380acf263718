// Builds and evaluates expressions.
#include "effect/expression.h"

#include <llvm/ADT/SmallVector.h>

#include <charconv>
#include <cmath>

namespace glslcl::effect {
namespace {

using Operation = double (*)(double, double);

// From Term::Floor on, in the order of Term::Op. Those with one operand ignore the second.
constexpr Operation kOperations[] = {
    [](double a, double) { return std::floor(a); },
    [](double a, double) { return std::ceil(a); },
    [](double a, double) { return std::round(a); },
    [](double a, double) -> double { return a == 0; },
    [](double a, double b) { return a + b; },
    [](double a, double b) { return a - b; },
    [](double a, double b) { return a * b; },
    [](double a, double b) { return a / b; },
    [](double a, double b) { return std::fmod(a, b); },
    [](double a, double b) { return std::pow(a, b); },
    [](double a, double b) { return std::min(a, b); },
    [](double a, double b) { return std::max(a, b); },
    [](double a, double b) -> double { return a < b; },
    [](double a, double b) -> double { return a > b; },
    [](double a, double b) -> double { return a == b; },
};
static_assert(std::size(kOperations) == Term::Equal - Term::Floor + 1);

unsigned operandCount(Term::Op op) { return op < Term::Floor ? 0 : op < Term::Add ? 1 : 2; }

} // namespace

Expression Expression::of(Term::Op op, Index index, unsigned component) {
  Expression leaf;
  leaf.terms = {{op, 0, index, component}};
  return leaf;
}

Expression Expression::apply(Term::Op op) const {
  Expression result = *this;
  result.terms.push_back({op});
  return result;
}

Expression Expression::apply(Term::Op op, const Expression &right) const {
  Expression result = *this;
  result.terms.insert(result.terms.end(), right.terms.begin(), right.terms.end());
  result.terms.push_back({op});
  return result;
}

Expression operator+(const Expression &left, const Expression &right) {
  return left.apply(Term::Add, right);
}
Expression operator-(const Expression &left, const Expression &right) {
  return left.apply(Term::Subtract, right);
}
Expression operator*(const Expression &left, const Expression &right) {
  return left.apply(Term::Multiply, right);
}
Expression operator/(const Expression &left, const Expression &right) {
  return left.apply(Term::Divide, right);
}

Size sizeOf(Index resource) {
  return {widthOf(resource), heightOf(resource), Expression::of(Term::Depth, resource)};
}

Size outputSize() {
  return {Expression::of(Term::OutputWidth), Expression::of(Term::OutputHeight), 1};
}

double evaluate(const Expression &expression, LeafValues leaves) {
  llvm::SmallVector<double> stack;
  for (const Term &term : expression.terms) {
    const unsigned operands = operandCount(term.op);
    if (operands == 0) {
      stack.push_back(term.op == Term::Number ? term.number : leaves(term));
      if (std::isnan(stack.back()))
        return stack.back();
      continue;
    }
    const double right = operands == 2 ? stack.pop_back_val() : 0;
    stack.back() = kOperations[term.op - Term::Floor](stack.back(), right);
  }
  return stack.back();
}

bool isWellFormed(const Expression &expression) {
  size_t depth = 0;
  for (const Term &term : expression.terms) {
    if (term.op > Term::Equal || depth < operandCount(term.op))
      return false;
    depth = depth - operandCount(term.op) + 1;
  }
  return depth == 1;
}

std::string numberText(double number) {
  char digits[32];
  const bool isWhole = number == std::floor(number) && std::abs(number) <= UINT32_MAX;
  return {digits,
          isWhole ? std::to_chars(digits, std::end(digits), std::llround(number)).ptr
          : std::abs(number) > UINT32_MAX
              ? std::to_chars(digits, std::end(digits), number, std::chars_format::scientific).ptr
              : std::to_chars(digits, std::end(digits), number).ptr};
}

bool asksAboutResource(const Term &term) {
  return term.op >= Term::Width && term.op <= Term::IsWritten;
}

bool readsClock(const Term &term) { return term.op >= Term::Frame && term.op <= Term::Progress; }

void forEachExpression(Graph &graph, llvm::function_ref<void(Expression &)> visit) {
  const auto visitAll = [&](auto &expressions) {
    for (Expression &expression : expressions)
      visit(expression);
  };
  if (graph.size)
    visitAll(*graph.size);
  for (Resource &resource : graph.resources)
    visitAll(resource.size);
  for (Pass &pass : graph.passes) {
    visitAll(pass.size);
    visit(pass.condition);
    for (auto &[name, value] : pass.macros)
      visit(value);
    for (Uniform &uniform : pass.uniforms)
      visitAll(uniform.values);
  }
}

std::vector<Expression> valuesOfParameter(const Graph &graph, Index parameter) {
  std::vector<Expression> values(graph.parameters[parameter].value.size());
  for (unsigned component = 0; component < values.size(); ++component)
    values[component] = Expression::of(Term::Parameter, parameter, component);
  return values;
}

} // namespace glslcl::effect
