// Runs the passes over every frame, from the input to the saves.
#pragma once

#include "run/step.h"

namespace glslcl::run {

// Allocates the stores, and returns the number of frames.
uint64_t runFrames(const Context &context, const Job &job, Bindings &bindings,
                   std::vector<Step> &steps);

} // namespace glslcl::run
