// What the library does to graphs, beyond the public functions.
#pragma once

#include <glslcl/effect.hpp>

namespace glslcl::effect {

// Throws unless every index is in range and every expression is well formed.
void validate(Graph &graph);

// The resource of the first input, or kNone if the graph takes no picture.
Index firstPicture(const Graph &graph);
void putSoundLast(Graph &graph);

// The pass's compile options, with its macros' current values.
CompileOptions compileOptionsOf(const Graph &graph, const Pass &pass);

// Whether a size, a condition or a macro reads the parameter.
bool decidesThePlan(const Graph &graph, Index parameter);

double valueOf(const Clock &clock, Term::Op term);
// Gives the parameters that follow the clock their values. Returns whether that changed one that
// decides the plan.
bool followClock(Graph &graph, const Clock &clock);

} // namespace glslcl::effect
