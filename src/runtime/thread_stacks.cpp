#include "runtime/thread_stacks.h"

#include "os/os.h"

#include <pthread.h>

namespace glslcl::runtime {

#ifdef __GLIBC__
namespace {

constexpr size_t kLargeStackBytes = 128 << 20;

// Returns the size that new threads had before.
size_t setDefaultStack(size_t bytes, bool mayShrink) {
  pthread_attr_t attributes;
  size_t before = 0;
  if (pthread_getattr_default_np(&attributes) != 0)
    return 0;
  pthread_attr_getstacksize(&attributes, &before);
  if ((mayShrink || bytes > before) && pthread_attr_setstacksize(&attributes, bytes) == 0)
    pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
  return before;
}

void CL_CALLBACK measureOwnStack(void *argument) {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0)
    return;
  pthread_attr_getstacksize(&attributes, *static_cast<size_t **>(argument));
  pthread_attr_destroy(&attributes);
}

} // namespace

LargeThreadStacks::LargeThreadStacks() {
  static std::mutex mutex;
  lock_ = std::unique_lock(mutex);
  // Under `ulimit -v`, large stacks would use up the address space that images need.
  if (os::addressSpaceLimit() == UINT64_MAX)
    before_ = setDefaultStack(kLargeStackBytes, false);
}

LargeThreadStacks::~LargeThreadStacks() {
  if (before_)
    setDefaultStack(before_, true);
}

// The host may have started the driver before we could enlarge its stacks, so we ask one of the
// driver's threads.
size_t workerStackBytes(cl_context context, cl_device_id device) {
  size_t bytes = 0, *result = &bytes;
  const auto queue = cl::Queue::create("make a queue", clCreateCommandQueue, context, device, 0);
  if (clEnqueueNativeKernel(queue.get(), measureOwnStack, &result, sizeof result, 0, nullptr,
                            nullptr, 0, nullptr, nullptr) == CL_SUCCESS)
    clFinish(queue.get());
  return bytes;
}
#else
LargeThreadStacks::LargeThreadStacks() = default;
LargeThreadStacks::~LargeThreadStacks() = default;
size_t workerStackBytes(cl_context, cl_device_id) { return 0; }
#endif

} // namespace glslcl::runtime
