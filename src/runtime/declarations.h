// What a program's stages declare, merged by name. This needs no device.
#pragma once

#include "compiler/program.h"

#include <glslcl/runtime.hpp>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>

namespace glslcl::runtime {

struct Declarations {
  // Both return the item's position in its list. If another stage has already declared the item,
  // they return the existing position.
  unsigned add(const opencl::Member &uniform);
  unsigned add(const opencl::Resource &resource);

  std::vector<VariableInfo> uniforms;
  llvm::StringMap<unsigned> uniformIndices;
  std::vector<ResourceInfo> resources;
  // An attribute, an output and a block may share a name.
  llvm::StringMap<llvm::SmallVector<unsigned, 1>> resourceIndices;
};

compiler::Translation translateOrThrow(const std::vector<Source> &sources,
                                       const CompileOptions &options,
                                       const compiler::ProbeOptions &probes = {});

// The byte at which the scalar `index` of a variable lies, counting matrices by column.
uint32_t offsetOfScalar(const VariableInfo &variable, size_t index);

} // namespace glslcl::runtime
