// OpenCL devices and their limits.
#pragma once

#include "runtime/cl.h"

#include <glslcl/runtime.hpp>
#include <llvm/ADT/StringRef.h>

namespace glslcl::runtime {

struct Device {
  explicit Device(cl_device_id id);
  void requireUsable() const;

  cl_device_id id;
  DeviceInfo info;
  std::string version;   // of the platform; it includes the version of its compiler
  glslcl::Target target; // what to tune for
  size_t maxGroupSize, maxParameterBytes;
  std::vector<size_t> maxGroupShape;
  uint64_t localBytes;
  unsigned vectorWidth;
  size_t maxImageWidth = 0, maxImageHeight = 0; // 0 without image support
  unsigned maxImageArguments = 0;
};

// Says why a device with these properties cannot run our kernels, or returns an empty string if it
// can. `version` is CL_DEVICE_VERSION.
std::string whyUnusable(llvm::StringRef version, llvm::StringRef profile,
                        llvm::StringRef extensions);

// "gpu", "cpu", an index, or nothing for the best one.
Device chooseDevice(std::string_view choice);

} // namespace glslcl::runtime
