// Runs passes by name, so that a golden file can show what one of them does.
#pragma once

#include "glsl/ir/passes/passes.h"
#include "opencl/interface/kernel.h"

namespace glslcl::compiler {

// `names` has commas between them, or is "none", and `target` is for those that tune. A pass that
// cannot take jumps is preceded by lowerJumps if there are any. Throws std::invalid_argument for a
// wrong name.
void runPasses(ir::Module &module, llvm::StringRef names, opencl::Target target,
               const ir::OptimizeOptions &options = {});

} // namespace glslcl::compiler
