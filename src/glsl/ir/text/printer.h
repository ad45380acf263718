// What the verifier needs of the printer.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::ir {

// The lines of `function` around `faulty`, which is marked; without one, its first lines.
std::string printExcerpt(const Module &module, const Function &function, const Inst *faulty);

} // namespace glslcl::ir
