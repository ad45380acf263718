// What a vertex shader draws: the user's attributes, or a quad that covers the viewport.
#pragma once

#include "render/wiring/shader.h"

namespace glslcl::render::wiring {

// Gives the graph's last pass its attributes, indices, counts and draw state.
void addGeometry(const WiredPass &pass, const Shader &shader, effect::Graph &graph);

} // namespace glslcl::render::wiring
