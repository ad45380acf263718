// Finds the machine's OpenCL devices, and says what is missing where a GPU has none.
#pragma once

#include "runtime/cl.h"

#include <cstdint>
#include <filesystem>

namespace glslcl::runtime {

std::vector<cl_device_id> deviceIds(); // throws if there is none

// What to install or set for the GPU that the system has, or nothing if it has none. Tests give
// another `root` for /dev and /sys.
std::string gpuDriverAdvice(const std::filesystem::path &root = "/");

// The most memory that `ulimit -v` and a container's limit let this process have.
uint64_t processMemoryLimit();

} // namespace glslcl::runtime
