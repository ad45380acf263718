// `probe ir`, which compares IR text with a golden file. It needs no device.
#pragma once

#include "expected.h"
#include "script.h"

namespace glslcl::shader_test {

// Returns a message for each probe that failed.
std::vector<std::string> runIrProbes(const Script &script, ExpectedFiles &files);

} // namespace glslcl::shader_test
