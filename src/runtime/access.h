// Gives the runtime access to the private objects behind the public handles.
#pragma once

#include "glsl/ir/format.h"
#include "runtime/errors.h"

namespace glslcl {

struct Access {
  template <class Handle>
  static auto &impl(const Handle &handle) {
    if (!handle.impl_)
      runtime::misuse("the handle is empty: images, buffers and programs come from a Context");
    return *handle.impl_;
  }

  template <class Handle, class Impl>
  static Handle wrap(std::shared_ptr<Impl> impl) {
    Handle handle;
    handle.impl_ = std::move(impl);
    return handle;
  }

  static Context context(std::shared_ptr<ContextImpl> impl) { return Context(std::move(impl)); }
  static Format format(const ir::Format &format) { return Format(format.code(), 0); }
  static const ir::Format &format(Format format) { return ir::allFormats()[format.code_]; }

  static HostMemory hostMemory(std::shared_ptr<std::byte> data, size_t size, size_t rowPitch = 0,
                               size_t slicePitch = 0) {
    HostMemory memory;
    memory.data_ = std::move(data);
    memory.size_ = size;
    memory.rowPitch_ = rowPitch;
    memory.slicePitch_ = slicePitch;
    return memory;
  }
};

} // namespace glslcl
