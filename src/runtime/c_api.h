// The C API's handles, and the wrapper that keeps exceptions from reaching C callers.
#pragma once

#include "runtime/errors.h"

#include <glslcl/runtime.h>
#include <llvm/ADT/STLExtras.h>

#include <functional>

struct glslcl_context {
  glslcl::Context value;
};
struct glslcl_image {
  glslcl::Image value;
};
struct glslcl_buffer {
  glslcl::Buffer value;
};

namespace glslcl::runtime {

// Turns what `work` throws into a status, and keeps its message for the thread. It is
// exported for the effect library's C API alone.
GLSLCL_API glslcl_status attemptCall(const std::function<void()> &work) noexcept;

template <class Work>
glslcl_status attempt(const Work &work) noexcept {
  return attemptCall(std::cref(work)); // a std::function of a reference never allocates
}

template <class T>
T *required(T *pointer) {
  if (!pointer)
    misuse("an argument is NULL");
  return pointer;
}

template <class Handle>
const auto &valueOf(const Handle *handle) {
  return required(handle)->value;
}

template <class T>
const T *elementOrNull(const std::vector<T> &items, size_t index) {
  return index < items.size() ? &items[index] : nullptr;
}

inline PixelRect rectFrom(const glslcl_rect &rect) {
  return {rect.x, rect.y, rect.width, rect.height};
}

// Puts what `make` returns into a new handle.
template <class Handle, class Make>
glslcl_status produce(Handle **result, Make make) {
  return attempt([&] {
    required(result);
    *result = new Handle{make()};
  });
}

} // namespace glslcl::runtime
