// The time from a shader's source to its first pixel.
#pragma once

#include "workload.h"

namespace glslcl::bench {

// Prints a table. It forks, so it must come before any other use of OpenCL.
bool reportStartup(const std::vector<Workload> &workloads, Shape size, const std::string &device,
                   const ProgramOptions &options);

} // namespace glslcl::bench
