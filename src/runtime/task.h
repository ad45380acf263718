// Runs work on a context's threads. It is exported for glslcl's other libraries, and is no part of
// the public API.
#pragma once

#include <glslcl/runtime.hpp>

namespace glslcl::runtime {

enum class Urgency : uint8_t {
  Awaited,    // these begin in the order in which they were made
  Background, // these come last, and leave half of the threads free
};

// Dropping a task cancels it if it has not begun, and otherwise waits for it.
class GLSLCL_API Task {
public:
  Task() = default; // is done
  Task(const Context &context, std::function<void()> work, Urgency urgency = Urgency::Awaited);

  bool isDone() const;
  // Rethrows what the work threw. If no thread has begun the work, the caller's does it, so tasks
  // may wait for each other however few threads there are.
  void wait() const;

private:
  std::shared_ptr<struct TaskImpl> impl_; // the last copy drops it
};

// Runs job(0) to job(count - 1). The calling thread hears how many are done, and gets the error of
// the first job that failed.
GLSLCL_API void runInParallel(const Context &context, size_t count,
                              const std::function<void(size_t)> &job,
                              const std::function<void(size_t done, size_t all)> &progress = {});

} // namespace glslcl::runtime
