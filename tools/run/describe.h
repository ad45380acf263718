// --describe: what an effect takes and does, found without a device.
#pragma once

#include "run/flags.h"

namespace glslcl::run {

// Throws unless every pass compiles.
std::string describe(const render::Job &job);

} // namespace glslcl::run
