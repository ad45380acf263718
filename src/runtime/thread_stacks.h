// PoCL keeps the local arrays of a whole work-group on the stack of one of its threads, and crashes
// with no message if they do not fit.
#pragma once

#include "runtime/cl.h"

#include <cstdint>
#include <mutex>

namespace glslcl::runtime {

// While it lives, new threads get large stacks. They cost address space, but no memory until used.
class LargeThreadStacks {
public:
  LargeThreadStacks();
  ~LargeThreadStacks();

private:
  std::unique_lock<std::mutex> lock_;
  size_t before_ = 0; // 0 if nothing was changed
};

// Returns the stack size of the threads that run a CPU device's kernels, or 0 if it is unknown.
size_t workerStackBytes(cl_context context, cl_device_id device);

} // namespace glslcl::runtime
