// One record of a device's limits, budgets and quirks. Nothing else asks which driver it has.
#pragma once

#include "opencl/interface/kernel.h"
#include "runtime/cl.h"

#include <glslcl/runtime.hpp>
#include <llvm/ADT/StringRef.h>

namespace glslcl::runtime {

struct Device {
  explicit Device(cl_device_id id);
  void requireUsable() const;

  cl_device_id id;
  DeviceInfo info;
  std::string version;                 // of the platform; it includes the version of its compiler
  opencl::KernelOptions kernelOptions; // what the compiler needs to know of the device

  size_t maxGroupSize, maxParameterBytes;
  std::vector<size_t> maxGroupShape;
  uint64_t localBytes;
  size_t maxImageWidth = 0, maxImageHeight = 0; // 0 without image support
  unsigned maxImageArguments = 0;

  unsigned computeCapability = 0; // NVIDIA's, as 10 * major + minor
  bool hasLongs = true;           // 64-bit integers
  bool hasTextureUnit = false;
  bool stallsOnSubnormals = false;
  bool keepsBinaries = true;          // our cache holds its binaries, rather than their sources
  bool compilesAtFirstLaunch = false; // and all other launches wait meanwhile
  bool buildsOneAtATime = false;      // in a process, but processes share its cache
  bool hasSlowHeader = false;         // which pocl_header.h can replace
  bool fitsAnyKernelInAGroup = false; // whatever limit it reports for the kernel
  bool keepsGroupsOnAStack = false;   // with the arrays of all their work-items
  bool abortsIfLateAllocationFails = false; // so memory must be allocated when it is created
};

// Says why a device of this CL_DEVICE_VERSION cannot run our kernels, or returns an empty string.
std::string whyUnusable(llvm::StringRef version);

// "gpu", "cpu", an index, or nothing for the best one.
Device chooseDevice(std::string_view choice);

} // namespace glslcl::runtime
