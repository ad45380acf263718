// The host's side of probes: the buffer that a stage writes its findings to.
#pragma once

#include "compiler/probes.h"

#include <glslcl/runtime.hpp>

namespace glslcl::runtime {

class Reports {
public:
  Reports(const Context &context, compiler::Probes probes);

  const Buffer &buffer() const { return buffer_; }
  // Each waits for the launches so far, and forgets what it returns.
  std::vector<Diagnostic> takeFaults() const;
  std::string takePrints() const;

private:
  std::vector<uint32_t> download(uint64_t count) const;

  compiler::Probes probes_;
  Buffer buffer_;
};

} // namespace glslcl::runtime
