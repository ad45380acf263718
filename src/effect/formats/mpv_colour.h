// What mpv and libplacebo tell a hook about the frame's colours.
#pragma once

#include <glslcl/effect.hpp>

namespace glslcl::effect::mpv {

// GLSL functions `vec4 linearize(vec4)` and `vec4 delinearize(vec4)`. 1 is the reference white.
std::string transferFunctions(const LoadOptions &options);

// Gives a PARAM its value, if it has one of the names that mpv fills in.
void fillFromFrame(Parameter &parameter, const LoadOptions &options);

} // namespace glslcl::effect::mpv
