// Has the driver compile OpenCL C. PoCL compiles one kernel at a time in a process, so helper
// processes put the others in its cache, from which this one then loads them.
#pragma once

#include "os/os.h"
#include "runtime/cl.h"

#include <glslcl/runtime.hpp>

#include <atomic>
#include <list>
#include <mutex>

namespace glslcl::runtime {

struct DriverJob {
  std::string source, entry;
  // If the kernel does nothing in a launch of one dimension: the size of each argument, or 0 for
  // a buffer. Such a launch makes PoCL finish the kernel.
  std::vector<uint32_t> idleArguments;
};

// Empty if the driver no longer accepts it.
cl::Program buildBinary(const ContextImpl &context, const std::string &binary);
cl::Program buildSource(const ContextImpl &context, const std::string &shader,
                        const std::string &source);

class BuildHelpers {
public:
  // Builds it here, unless the driver is busy with another; then a helper does.
  cl::Program build(const ContextImpl &context, const std::string &shader, const DriverJob &job);

private:
  bool delegate(const ContextImpl &context, const DriverJob &job);

  std::mutex driverMutex_; // held by the one build that no helper does
  std::mutex mutex_;       // guards the next two
  std::list<os::Helper> idle_;
  unsigned started_ = 0;
  std::atomic<bool> haveFailed_ = false;
};

} // namespace glslcl::runtime
