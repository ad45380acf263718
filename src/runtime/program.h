// A program's stages, and the tables that find their uniforms and resources by name.
#pragma once

#include "runtime/declarations.h"
#include "runtime/rasteriser.h"
#include "runtime/reports.h"
#include "runtime/viewport.h"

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
  // The contents of a uniform block whose members were set by name. Empty if the host bound it.
  std::vector<uint8_t> ownBytes;
  bool ownBytesChanged = false;
};

struct UniformUse {
  StageRunner *stage;
  const opencl::Member *member;
};

void writeImage(const ResourceUses &uses, const ImageImpl *image, bool samplerSuitsObject = false);
opencl::SamplerDescriptor samplerDescriptor(Sampler sampler, ScalarType scalar);
void writeBuffer(const ResourceUses &uses, const BufferImpl &buffer);
void uploadOwnBlocks(ProgramImpl &program); // before a launch, with the program locked
void requireBindings(ProgramImpl &program); // likewise
std::string_view scalarName(ScalarType scalar);
std::string describe(const ResourceInfo &resource); // "the image 'src' (image2D)"

} // namespace runtime

struct ProgramImpl : runtime::Declarations {
  void reflect(runtime::StageRunner &stage);

  std::shared_ptr<ContextImpl> context;
  std::deque<runtime::StageRunner> stages;
  std::vector<Diagnostic> warnings;
  std::vector<runtime::Reports> reports; // of the stages that have probes

  std::vector<llvm::SmallVector<runtime::UniformUse, 2>> uniformUses; // per uniform
  std::vector<runtime::ResourceSlot> slots;                           // per resource
  runtime::ResourceUses depthUses, vertexUses;
  std::shared_ptr<runtime::Storage> vertices; // and then the lists of tiles
  std::optional<runtime::Rasteriser> rasteriser;
  runtime::ViewportCover cover;

  std::mutex mutex; // guards the stages and the slots; taken before the context's
};

} // namespace glslcl
