// The OpenCL 1.2 C API with owning handles and errors as exceptions.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace glslcl::runtime::cl {

// Throws an error whose message reads "cannot `action`".
[[noreturn]] void raise(cl_int status, std::string_view action);
inline void check(cl_int status, std::string_view action) {
  if (status != CL_SUCCESS)
    raise(status, action);
}

template <class Raw, auto Retain, auto Release>
class Handle {
public:
  Handle() = default;
  explicit Handle(Raw owned) : raw_(owned) {}
  Handle(const Handle &other) : Handle(share(other.raw_)) {}
  Handle(Handle &&other) noexcept : raw_(std::exchange(other.raw_, nullptr)) {}
  Handle &operator=(Handle other) noexcept {
    std::swap(raw_, other.raw_);
    return *this;
  }
  ~Handle() {
    if (raw_)
      Release(raw_);
  }

  static Handle share(Raw raw) {
    if (raw)
      Retain(raw);
    return Handle(raw);
  }
  // Calls a clCreate function, whose last parameter takes the status.
  template <class Create, class... Arguments>
  static Handle create(std::string_view action, Create function, Arguments... arguments) {
    cl_int status = CL_SUCCESS;
    Handle handle(function(arguments..., &status));
    check(status, action);
    return handle;
  }

  Raw get() const { return raw_; }
  explicit operator bool() const { return raw_ != nullptr; }

private:
  Raw raw_ = nullptr;
};

using Context = Handle<cl_context, clRetainContext, clReleaseContext>;
using Queue = Handle<cl_command_queue, clRetainCommandQueue, clReleaseCommandQueue>;
using Memory = Handle<cl_mem, clRetainMemObject, clReleaseMemObject>;
using Program = Handle<cl_program, clRetainProgram, clReleaseProgram>;
using Kernel = Handle<cl_kernel, clRetainKernel, clReleaseKernel>;
using Event = Handle<cl_event, clRetainEvent, clReleaseEvent>;

void wait(const Event &event);

// These call a clGet...Info function. The caller gives the arguments that come before the size of
// the result.
template <class T, class Query, class... Arguments>
T info(Query query, Arguments... arguments) {
  T value[1] = {};
  check(query(arguments..., sizeof value, value, nullptr), "query an OpenCL object");
  return value[0];
}

template <class T, class Query, class... Arguments>
std::vector<T> infoList(Query query, Arguments... arguments) {
  size_t bytes = 0;
  check(query(arguments..., 0, nullptr, &bytes), "query an OpenCL object");
  std::vector<T> values(bytes / sizeof(T)); // NOLINT(bugprone-sizeof-expression): T may be a handle
  if (bytes != 0)
    check(query(arguments..., bytes, values.data(), nullptr), "query an OpenCL object");
  return values;
}

template <class Query, class... Arguments>
std::string infoText(Query query, Arguments... arguments) {
  std::vector<char> text = infoList<char>(query, arguments...);
  text.push_back('\0');
  return text.data();
}

} // namespace glslcl::runtime::cl
