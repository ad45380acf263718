// Compiles GLSL text to IR and diagnostics. Nothing here throws for bad input, prints or shares
// state.
#pragma once

#include "glsl/source/shader.h"

namespace glslcl::glsl {

std::unique_ptr<Shader> compile(llvm::StringRef name, llvm::StringRef text, const Options &options);
// Needs no stage.
std::unique_ptr<Shader> preprocess(llvm::StringRef name, llvm::StringRef text,
                                   const Options &options);

} // namespace glslcl::glsl
