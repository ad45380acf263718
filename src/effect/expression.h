// Evaluates and inspects a graph's expressions.
#pragma once

#include <glslcl/graph.hpp>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace glslcl::effect {

// Gives the value of a term that has no operands, or NaN if it asks about a missing resource.
using LeafValues = llvm::function_ref<double(const Term &)>;

// NaN if any leaf is. The expression must be well formed.
double evaluate(const Expression &expression, LeafValues leaves);
bool isWellFormed(const Expression &expression);

// As GLSL spells it, in any locale. A whole number has no point.
std::string numberText(double number);

bool asksAboutResource(const Term &term);
bool readsClock(const Term &term);

void forEachExpression(Graph &graph, llvm::function_ref<void(Expression &)> visit);

inline Expression widthOf(Index resource) { return Expression::of(Term::Width, resource); }
inline Expression heightOf(Index resource) { return Expression::of(Term::Height, resource); }
std::vector<Expression> valuesOfParameter(const Graph &graph, Index parameter);

} // namespace glslcl::effect
