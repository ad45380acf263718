// A host for one shader that lowers it and runs it on the interpreter.
#pragma once

#include "interpreter.h"
#include "opencl/lower/lower.h"

#include <cstring>

namespace glslcl::test {

template <class T>
Bytes toBytes(const std::vector<T> &values) {
  const auto *first = reinterpret_cast<const uint8_t *>(values.data());
  return {first, first + values.size() * sizeof(T)};
}

// Both throw std::runtime_error for a shader with errors. `partner` is the other stage's source.
std::unique_ptr<ir::Module> compileGlsl(ir::Stage stage, const std::string &source,
                                        const std::string &partner = {},
                                        opencl::Drawing *drawing = nullptr);
opencl::Memories lowerModule(ir::Module &module, const opencl::Interface &interface,
                             const opencl::KernelOptions &options);

class Host {
public:
  // The sources lack their `#version`. Storage blocks are std430, and the local size is 1.
  explicit Host(std::string source, ir::Stage stage = ir::Stage::Compute, std::string partner = {});

  const opencl::Interface &interface() const { return interface_; }
  const opencl::Resource &resource(std::string_view name) const;

  template <class T>
  void setUniform(std::string_view name, const std::vector<T> &values) {
    std::memcpy(&interface_.parameters[uniformOffset(name)], values.data(),
                values.size() * sizeof(T));
  }
  void bindBuffer(std::string_view name, Bytes bytes);
  void bindAttribute(std::string_view name, unsigned components, const std::vector<float> &values);
  // Tightly packed. With levels, each slice has the rows of all of them.
  void bindImage(std::string_view name, std::string_view format, std::array<uint32_t, 3> size,
                 Bytes bytes = {}, uint32_t levels = 1, uint32_t samples = 1);
  void setSampler(std::string_view name, const opencl::SamplerDescriptor &sampler);

  // If `specialize`, every word of every descriptor is known to lowering.
  void run(std::array<uint32_t, 3> extent, bool specialize = false);

  template <class T>
  std::vector<T> contents(std::string_view name) const {
    const Bytes &bytes = buffers_.at(std::string(name));
    std::vector<T> values((bytes.size() - kLeadingBytes) / sizeof(T));
    std::memcpy(values.data(), bytes.data() + kLeadingBytes, values.size() * sizeof(T));
    return values;
  }

  opencl::LaunchDescriptor launch{};
  opencl::KernelOptions options;

private:
  static constexpr uint32_t kLeadingBytes = 32; // so that no binding's offset is zero

  uint32_t uniformOffset(std::string_view name) const;
  template <class Descriptor>
  void bind(std::string_view name, const Descriptor &descriptor, Bytes bytes);

  ir::Stage stage_;
  std::string source_, partner_;
  opencl::Interface interface_;
  std::map<std::string, Bytes> buffers_;
};

} // namespace glslcl::test
