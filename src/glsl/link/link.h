// Checks what GLSL leaves to link time, and gives every input and output a location.
#pragma once

#include "glsl/source/shader.h"

namespace glslcl::glsl {

// Both take shaders that have a module, and return the number of varying locations. An error goes
// to the diagnostics of the shader that it is about, and then there is no result.
std::optional<unsigned> link(Shader &shader); // one stage on its own
std::optional<unsigned> link(Shader &vertex, Shader &fragment);
// Links the stages of a draw, given in pipeline order. The result counts the locations between the
// last two.
std::optional<unsigned> link(llvm::ArrayRef<Shader *> stages);
unsigned pipelineOrder(Stage stage); // a compute shader comes last

} // namespace glslcl::glsl
