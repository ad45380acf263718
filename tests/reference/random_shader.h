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

// Floats of every kind through the math built-ins, and filtered lookups. Results are not exact.
Task randomFloatTask(uint32_t seed);
// Any arithmetic, hashed and rounded. Only the variants of one kernel give the same result.
Task randomHashTask(uint32_t seed);
inline bool hashTaskNeverBlends(uint32_t seed) { return seed % 4 == 3; }
// How far a float in this image may differ, as a share of its size or of 1, whichever is more:
// 1/10,000 for math, 1/128 for lookups, whose weights a GPU rounds to 8 bits, a code for a picture,
// and otherwise 0.
double toleranceOf(const std::string &image);
// A NaN matches only a NaN. Anything beyond 1e37 counts as infinite.
bool isWithin(double tolerance, float a, float b);

// Deletes statements for as long as `stillFails` holds. What is left is as well defined.
Task reduceTask(Task task, const std::function<bool(const Task &)> &stillFails);

} // namespace glslcl::reference
