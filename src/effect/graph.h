// What the library does to graphs, beyond the public functions.
#pragma once

#include <glslcl/graph.hpp>

namespace glslcl::effect {

// Throws unless every index is in range and every expression is well formed.
void validate(Graph &graph);

} // namespace glslcl::effect
