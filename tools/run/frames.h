// Runs passes that are wired by hand, for one frame or for many.
#pragma once

#include "run/job.h"

namespace glslcl::run {

void runWired(const Job &job);

} // namespace glslcl::run
