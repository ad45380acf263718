// Runs whole effects, from -i to -o.
#pragma once

#include "run/job.h"

namespace glslcl::run {

void play(Job job);

} // namespace glslcl::run
