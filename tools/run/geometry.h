// What a vertex shader draws: the user's attributes, or a quad that covers the viewport.
#pragma once

#include "run/shader.h"

namespace glslcl::run {

// Binds the attributes. The result lacks only the viewport and the depth test.
Draw prepareGeometry(const Context &context, const Pass &pass, const Shader &shader);

} // namespace glslcl::run
