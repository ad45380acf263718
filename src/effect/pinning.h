// Finds the passes whose last bits matter, because a later pass or frame magnifies them.
#pragma once

#include "effect/runners.h"

namespace glslcl::effect {

// Makes all variants of those passes' kernels write the same bits. It must follow chooseSteps.
void pinSensitiveSteps(const Context &context, const Graph &graph, const Sizes &sizes,
                       PassRunners &runners, const std::vector<Step> &steps);

} // namespace glslcl::effect
