#include "os/thread.h"

#include <algorithm>
#include <memory>
#include <system_error>

namespace glslcl::os {

Thread::Thread(std::function<void()> work) {
  constexpr size_t kLeastStackBytes = 8 << 20;
  pthread_attr_t attributes;
  size_t usual = 0;
  pthread_attr_init(&attributes);
  pthread_attr_getstacksize(&attributes, &usual);
  pthread_attr_setstacksize(&attributes, std::max(usual, kLeastStackBytes));
  using Work = std::function<void()>;
  const auto start = [](void *own) -> void * {
    (*std::unique_ptr<Work>(static_cast<Work *>(own)))();
    return nullptr;
  };
  auto *own = new Work(std::move(work));
  const int error = pthread_create(&handle_, &attributes, start, own);
  pthread_attr_destroy(&attributes);
  if (error) {
    delete own;
    throw std::system_error(error, std::generic_category(), "cannot start a thread");
  }
}

Thread::~Thread() {
  if (!isDetached_)
    pthread_join(handle_, nullptr);
}

void Thread::detach() {
  isDetached_ = true;
  pthread_detach(handle_);
}

} // namespace glslcl::os
