// The ways in which a kernel can be made, all of which must compute the same.
#pragma once

#include "../runtime/helpers.h"

namespace glslcl::test {

struct Tuning {
  const char *name;
  bool optimize;
  std::optional<Target> target;

  ProgramOptions options() const {
    ProgramOptions result{.optimize = optimize, .target = target};
    result.compile.verify = true;
    return result;
  }
  friend void PrintTo(const Tuning &tuning, std::ostream *out) { *out << tuning.name; }
};

inline const Tuning kPlain{"O0", false}, kForGpu{"gpu", true, Target::Gpu},
    kForCpu{"cpu", true, Target::Cpu};

template <class T>
Buffer bufferOf(const std::vector<T> &values, const Context &context = sharedContext()) {
  Buffer buffer = context.createBuffer(values.size() * sizeof(T));
  buffer.upload(std::as_bytes(std::span(values)));
  return buffer;
}

template <class T>
std::vector<T> valuesOf(const Buffer &buffer) {
  std::vector<T> values(buffer.size() / sizeof(T));
  buffer.download(std::as_writable_bytes(std::span(values)));
  return values;
}

} // namespace glslcl::test
