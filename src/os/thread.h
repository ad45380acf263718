// A thread with enough stack for the compiler. std::thread gives no choice, and has only 512 KiB
// on macOS.
#pragma once

#include <functional>

#include <pthread.h>

namespace glslcl::os {

class Thread {
public:
  explicit Thread(std::function<void()> work); // throws std::system_error
  ~Thread();                                   // waits for it, unless it was detached
  Thread(const Thread &) = delete;
  Thread &operator=(const Thread &) = delete;

  void detach();

private:
  pthread_t handle_ = {};
  bool isDetached_ = false;
};

} // namespace glslcl::os
