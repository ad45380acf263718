// Feeds a vertex shader the four corners of the viewport, as a triangle strip.
#pragma once

#include <glslcl/graph.hpp>

namespace glslcl::effect {

inline constexpr uint32_t kQuadVertices = 4;

enum class Role { Position, Coordinate, Color, Normal };

// The vertex inputs in use, each with the role that its name suggests. If no name says which is the
// position, the first unknown one is.
std::vector<std::pair<std::string, Role>> guessRoles(const ProgramInfo &program);

// `values` has `components` for each vertex, or for one vertex that stands for all.
Binding attributeBinding(Graph &graph, std::string name, const std::vector<float> &values,
                         unsigned components);
// Positions run from -1 to 1, and coordinates from 0 to 1.
Binding quadBinding(Graph &graph, std::string name, Role role);

} // namespace glslcl::effect
