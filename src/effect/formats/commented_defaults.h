// The defaults that gl-transitions keeps in comments: `uniform float size; // = 1.0 / 5.0`.
#pragma once

#include "effect/formats/text.h"

namespace glslcl::effect {

// The values of the uniforms in `program` that have a commented default, by name.
std::map<std::string, std::vector<double>> commentedDefaults(const Text &source,
                                                             const ProgramInfo &program);

} // namespace glslcl::effect
