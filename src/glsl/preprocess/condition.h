// The integer expressions of #if, #elif and #line (GLSL 4.60, section 3.3).
#pragma once

#include "glsl/preprocess/token.h"
#include "glsl/source/diagnostics.h"

namespace glslcl::glsl {

// Takes one expression from the front of `tokens`, whose macros are already expanded. Empty after
// an error. A name that is left counts as 0, unless `namesAreErrors`.
std::optional<int64_t> evaluateCondition(llvm::ArrayRef<Token> &tokens, SourceRange directive,
                                         bool namesAreErrors, Diagnostics &diags);

} // namespace glslcl::glsl
