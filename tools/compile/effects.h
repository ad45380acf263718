// Compiles an effect of one pass, in any format that glslcl-run loads, for another host.
#pragma once

#include <glslcl/glslcl.hpp>

namespace glslcl::driver {

// Whether the sources go through an effect loader before they are compiled.
bool isEffect(const std::vector<Source> &sources, const CompileOptions &options);

// Throws std::runtime_error with the reason if the host cannot express the effect.
CompileResult compileEffect(const std::vector<Source> &sources, const CompileOptions &options,
                            double framesPerSecond);

} // namespace glslcl::driver
