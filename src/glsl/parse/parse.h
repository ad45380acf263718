// Parses a shader, one outermost declaration at a time.
#pragma once

#include "glsl/parse/ast.h"
#include "glsl/preprocess/preprocessor.h"

namespace glslcl::glsl {

// Literals become constants of `module`. Each tree lives until `parse` returns. False if the parser
// could not reach the end.
bool parse(Preprocessor &preprocessor, ir::Module &module, Diagnostics &diags,
           llvm::function_ref<void(const ast::Decl &)> consume);

} // namespace glslcl::glsl
