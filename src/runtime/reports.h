// The buffer in which a stage records failed checks and printed lines. compiler/probes.h describes
// the code that writes it.
#pragma once

#include "compiler/probes.h"

#include <glslcl/runtime.hpp>

namespace glslcl::runtime {

class Reports {
public:
  Reports(const Context &context, compiler::Probes probes);

  const Buffer &buffer() const { return buffer_; }
  // Each waits for the launches so far, and returns what has been recorded since its last call.
  std::vector<Diagnostic> takeFaults() const;
  std::string takePrints() const;

private:
  std::vector<uint32_t> download(uint64_t count) const;

  compiler::Probes probes_;
  Buffer buffer_;
};

} // namespace glslcl::runtime
