// OpenCL devices and their limits.
#pragma once

#include "runtime/cl.h"

#include <glslcl/runtime.hpp>

namespace glslcl::runtime {

struct Device {
  explicit Device(cl_device_id id);

  cl_device_id id;
  DeviceInfo info;
  std::string version; // of the platform, which names its compiler's
  size_t maxGroupSize;
  std::vector<size_t> maxGroupShape;
  uint64_t localBytes;
  unsigned vectorWidth;
  size_t maxImageWidth = 0, maxImageHeight = 0; // 0 without image support
  unsigned maxImageArguments = 0;
};

// "gpu", "cpu", an index, or nothing for the best one.
Device chooseDevice(std::string_view choice);

} // namespace glslcl::runtime
