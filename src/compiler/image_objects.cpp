#include "compiler/image_objects.h"

namespace glslcl::compiler {
namespace {

bool suitsAnObject(const opencl::Resource &resource, const opencl::Drawing &drawing) {
  using enum opencl::ResourceKind;
  if (resource.kind == Sampler)
    return resource.hardwareCanSample && resource.reads;
  // Triangles may cover a pixel twice, and OpenCL does not order writes to an image.
  return (resource.kind == Image || (resource.kind == Output && !drawing.triangles)) &&
         resource.shape == ir::ImageShape{} && resource.scalar == ir::Scalar::Float &&
         resource.reads != resource.writes && !(resource.memory & (ir::Coherent | ir::Volatile));
}

// Returns false if the promised state is more than OpenCL's samplers can do.
bool promiseSampler(uint32_t state, std::map<uint32_t, uint32_t> &words) {
  using opencl::SamplerDescriptor;
  const auto word = [&](size_t field, auto byDefault) {
    return decltype(byDefault)(words.emplace(state + field, uint32_t(byDefault)).first->second);
  };
  word(offsetof(SamplerDescriptor, magFilter), opencl::Filter::Linear);
  word(offsetof(SamplerDescriptor, minFilter), opencl::Filter::Linear);
  word(offsetof(SamplerDescriptor, wrap) + 4, opencl::Wrap::Clamp);
  return word(offsetof(SamplerDescriptor, wrap), opencl::Wrap::Clamp) != opencl::Wrap::MirrorOnce &&
         word(offsetof(SamplerDescriptor, mipFilter), opencl::MipFilter::None) ==
             opencl::MipFilter::None;
}

} // namespace

void promiseImageObjects(const ir::Module &module, const opencl::Drawing &drawing,
                         opencl::Specialization &known) {
  using opencl::ImageDescriptor;
  const opencl::Interface interface = opencl::describe(module, drawing);
  for (unsigned index = 0; index < interface.resources.size(); ++index) {
    const opencl::Resource &resource = interface.resources[index];
    if (!suitsAnObject(resource, drawing) ||
        (resource.kind == opencl::ResourceKind::Sampler &&
         !promiseSampler(resource.descriptor + sizeof(ImageDescriptor), known.words)))
      continue;
    known.imageObjects.push_back(index);
    known.words[resource.descriptor + offsetof(ImageDescriptor, levels)] = 1;
    // The device converts texels itself; this format only keeps the kernel from rounding them.
    if (!resource.format)
      known.words.emplace(resource.descriptor + offsetof(ImageDescriptor, format),
                          ir::findFormat("rgba8")->code());
  }
}

} // namespace glslcl::compiler
