// Seeded random image shaders whose every result is defined, for testing the optimiser.
#pragma once

#include "task.h"

#include <functional>

namespace glslcl::reference {

// The same seed gives the same task on every platform. Results are exact: floats hold only values
// that no permitted rounding changes, and memory is shared only through commutative atomics.
Task randomTask(uint32_t seed);

// The same, for a filter that samples around each pixel.
Task randomStencil(uint32_t seed);

// Deletes statements for as long as `stillFails` holds. What is left is as well defined.
Task reduceTask(Task task, const std::function<bool(const Task &)> &stillFails);

} // namespace glslcl::reference
