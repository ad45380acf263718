// Spreads slow, independent jobs over the processor's cores.
#pragma once

#include <cstddef>
#include <functional>

namespace glslcl::effect {

// Runs job(0) to job(count - 1). The calling thread hears how many are done, and gets the error of
// the first job that failed.
void runInParallel(size_t count, const std::function<void(size_t)> &job,
                   const std::function<void(size_t done, size_t all)> &progress);

} // namespace glslcl::effect
