// The linker's steps. Each reports what is wrong to the shaders' diagnostics.
#pragma once

#include "glsl/link/variable.h"

namespace glslcl::glsl::linker {

void placeAttributes(Shader &vertex);
void placeColors(Shader &fragment);
// Both return the number of varying locations.
unsigned placeVaryings(Shader &alone);
unsigned connectVaryings(Shader &producer, Shader &consumer);

// Makes the two declarations of each uniform and block agree.
void mergeUniforms(Shader &earlier, Shader &later);
// Looks for overlapping uniform locations and atomic counters, in a whole program.
void checkUniformPlaces(llvm::ArrayRef<Shader *> shaders);

} // namespace glslcl::glsl::linker
