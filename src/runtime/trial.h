// Finds the fastest shape of a kernel (its lanes and work-group size) by timing several. All shapes
// compute the same result, so they take turns at the launches that the program makes anyway.
// Nothing runs twice, and no launch waits.
#pragma once

#include "runtime/builder.h"

#include <list>

namespace glslcl::runtime {

class Trial {
public:
  // Starts to build the alternatives of `first`, which was built with `options`.
  Trial(ContextImpl &context, const compiler::LinkedStage &stage, opencl::KernelOptions options,
        const BuiltKernel &first);
  Trial(const Trial &) = delete;
  ~Trial();

  // The kernel to time at this launch, or null while builds are running or when all are timed.
  const BuiltKernel *nextRunner();
  // Call this instead of calling `enqueue` on the main queue. It counts the command's time towards
  // the kernel that nextRunner() returned.
  cl_int time(Enqueue enqueue, cl_command_queue main, cl_uint count, const cl_event *waits,
              cl_event *event);
  void wait(); // for the builds and the timed launches so far
  // Returns the fastest kernel once every launch has been timed, and stores its shape in the disk
  // cache.
  std::optional<BuiltKernel> winner();

private:
  struct Candidate {
    opencl::Shape shape; // zeros for the shape that the cost model chose
    BuiltKernel built;
    std::vector<cl::Event> launches;
  };

  void collect(bool waits);
  static uint64_t medianTime(const Candidate &candidate);

  ContextImpl &context_;
  const compiler::LinkedStage &stage_;
  const opencl::KernelOptions options_;
  cl::Queue queue_; // the main one does not profile
  std::vector<Candidate> candidates_;
  size_t turns_ = 0;
  cl::Event latest_;
  std::list<std::pair<opencl::Shape, PendingKernel>> pending_;
};

} // namespace glslcl::runtime
