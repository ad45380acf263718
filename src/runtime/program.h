// A program's stages, and the names by which the caller reaches into them.
#pragma once

#include "runtime/stage.h"

#include <llvm/ADT/StringMap.h>

#include <deque>

namespace glslcl {
namespace runtime {

// A resource, as one stage has it.
struct ResourceUse {
  StageRunner *stage;
  unsigned index;

  const opencl::Resource &resource() const { return stage->interface().resources[index]; }
};
using ResourceUses = llvm::SmallVector<ResourceUse, 2>;

struct ResourceSlot {
  ResourceUses uses;
  bool isBound = false;
  std::optional<ImageInfo> image;
};

struct UniformUse {
  StageRunner *stage;
  const opencl::Member *member;
};

void writeImage(const ResourceUses &uses, const ImageImpl *image, bool samplerSuitsObject = false);
void writeBuffer(const ResourceUses &uses, const BufferImpl &buffer);
std::string_view scalarName(ScalarType scalar);
std::string describe(const ResourceInfo &resource); // "the image 'src' (image2D)"

} // namespace runtime

struct ProgramImpl {
  void reflect(runtime::StageRunner &stage);

  std::shared_ptr<ContextImpl> context;
  std::deque<runtime::StageRunner> stages;
  std::vector<Diagnostic> warnings;

  std::vector<VariableInfo> uniforms;
  std::vector<llvm::SmallVector<runtime::UniformUse, 2>> uniformUses; // per uniform
  llvm::StringMap<unsigned> uniformIndices;

  std::vector<ResourceInfo> resources;
  std::vector<runtime::ResourceSlot> slots; // per resource
  // An attribute, an output and a block may share a name.
  llvm::StringMap<llvm::SmallVector<unsigned, 1>> resourceIndices;
  runtime::ResourceUses depthUses, vertexUses;
  std::shared_ptr<runtime::Storage> vertices; // from the vertex kernel to the fragment kernel

  std::mutex mutex; // guards the stages and the slots; taken before the context's
};

} // namespace glslcl
