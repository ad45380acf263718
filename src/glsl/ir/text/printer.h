// What the verifier needs of the printer.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::ir {

// Returns the lines of `function` around `faulty`, which is marked. If `faulty` is null, returns
// the function's first lines.
std::string printExcerpt(const Module &module, const Function &function, const Inst *faulty);

} // namespace glslcl::ir
