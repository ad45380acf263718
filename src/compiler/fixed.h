// Converts FixedState, which names resources and uniforms, to the offsets and words that the back
// end specialises on.
#pragma once

#include "opencl/interface/kernel.h"

#include <glslcl/glslcl.hpp>

#include <set>

namespace glslcl::compiler {

// Serves all the stages of one program. It throws std::invalid_argument for a wrong promise.
class Fixer {
public:
  explicit Fixer(const FixedState &fixed) : fixed_(fixed) {}

  // Members of blocks lie in buffers, not in the parameter block, so their values are put into the
  // module's code instead.
  opencl::Specialization apply(ir::Module &module, const opencl::Drawing &drawing);
  void checkAllNamesFound() const;

private:
  template <class T>
  const T *find(const std::map<std::string, T> &promises, const std::string &name);
  void fixBlockMembers(ir::Module &module);
  void fixUniform(ir::Module &module, const opencl::Member &uniform);
  void fixExtent(const opencl::Interface &interface);
  void fixImage(const opencl::Resource &resource);
  const ir::Format *formatOf(const opencl::Resource &resource);
  void fixSampler(const opencl::Resource &resource, uint32_t descriptor);
  void fixBuffer(const opencl::Resource &resource);
  void set(size_t offset, uint64_t value, unsigned bytes = 4);

  const FixedState &fixed_;
  opencl::Specialization known_;
  // The valid names for each map of FixedState.
  std::map<const void *, std::set<std::string>> names_;
};

} // namespace glslcl::compiler
