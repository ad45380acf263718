// Puts together a pass's samplers, size, geometry, uniforms and saves.
#include "run/step.h"

#include "run/dialect.h"
#include "run/extents.h"
#include "run/geometry.h"
#include "run/text.h"

#include <algorithm>

namespace glslcl::run {
namespace {

bool takesSampler(const ResourceInfo &resource) {
  return resource.kind == ResourceKind::Sampler || resource.kind == ResourceKind::SamplerState;
}

Sampler samplerFor(const Pass &pass, const std::string &name, SamplerChoice choice) {
  for (const SamplerChoice &given : pass.samplers)
    if (given.name == name)
      choice = given;
  Filter filter = choice.filter == SamplerChoice::Nearest ? Filter::Nearest : Filter::Linear;
  Sampler sampler = {filter, filter, static_cast<MipFilter>(choice.mipmap)};
  std::ranges::transform(choice.wrap, sampler.wrap.begin(),
                         [](SamplerChoice::Wrap wrap) { return static_cast<Wrap>(wrap); });
  return sampler;
}

} // namespace

Step::Step(const Context &context, const Job &job, size_t index, Shader shader, Bindings &bindings)
    : shader_(std::move(shader)) {
  const Pass &pass = job.passes[index];
  for (const Save &save : pass.saves)
    if (!bindings.latest(save.name) && !(pass.depth && save.name == kDepthName))
      shader_.resource(save.name, "--save",
                       [](const ResourceInfo &it) { return takesImage(it) || takesBuffer(it); });
  bindings.addPass(index, shader_);
  for (const Bound &bound : bindings.ofPass(index))
    units_.push_back({bound});
  chooseSamplers(context, pass);
  size_ = pass.size ? *pass.size : defaultLaunchSize();

  draw_ = prepareGeometry(context, pass, shader_);
  draw_.width = size_[0];
  draw_.height = size_[1];
  if (shader_.program().isCompute() ? pass.depth.has_value() : size_[2] != 1)
    refuse(pass.depth ? "--depth needs a fragment shader" : "a viewport's --size has two axes");
  if (pass.depth) {
    draw_.depthCompare = *pass.depth;
    bool isReversed = *pass.depth == Compare::Greater || *pass.depth == Compare::GreaterEqual;
    depth_ = &bindings.addDepth(index, size_[0], size_[1], isReversed ? 0 : 1);
  }

  DialectContext dialect = {shader_.program(), shader_.source(), size_[0], size_[1],
                            job.framesPerSecond};
  for (const Unit &unit : units_)
    if (const std::optional<ImageInfo> &image = unit.bound.store->image)
      dialect.images.emplace_back(unit.bound.name, *image);
  uniforms_.emplace(context, job, pass, shader_, dialectUniforms(pass.dialect, dialect));
  for (const char *name :
       {"progress", "TIME", "TIMEDELTA", "FRAMEINDEX", "iTime", "iTimeDelta", "iFrame", "iDate"})
    if (program().findUniform(name)) // these follow the clock wherever the shader is really used
      program().markVarying(name);
  prepareOutputs(job, pass, bindings);
}

void Step::chooseSamplers(const Context &context, const Pass &pass) {
  for (const SamplerChoice &choice : pass.samplers)
    shader_.resource(choice.name, "--sampler", takesSampler);
  bool texturesNeedMipmaps = false; // Vulkan's, which any sampler may meet
  for (const ResourceInfo &resource : shader_.program().resources()) {
    if (resource.kind != ResourceKind::SamplerState)
      continue;
    Sampler sampler = samplerFor(pass, resource.name, {});
    shader_.program().bind(resource.name, sampler);
    texturesNeedMipmaps |= sampler.mipFilter != MipFilter::None;
  }
  for (Unit &unit : units_) {
    const ResourceInfo &resource = *unit.bound.resource;
    std::optional<ImageInfo> &image = unit.bound.store->image;
    if (resource.kind == ResourceKind::Sampler) {
      SamplerChoice choice = defaultSampler(pass.dialect, unit.bound.store->isPicture);
      if (resource.scalar != ScalarType::Float) // OpenGL cannot filter integers
        choice.filter = SamplerChoice::Nearest;
      unit.sampler = samplerFor(pass, resource.name, choice);
    }
    if (image &&
        (resource.kind == ResourceKind::Texture ? texturesNeedMipmaps
                                                : unit.sampler.mipFilter != MipFilter::None)) {
      image->levels = fullMipmapLevels(*image);
      unit.mipmapper.emplace(context, *image);
    }
  }
}

// That of the first written image, else of the first image, else one work-group.
std::array<uint32_t, 3> Step::defaultLaunchSize() const {
  bool isCompute = shader_.program().isCompute();
  for (bool mustBeWritten : {true, false})
    for (const Unit &unit : units_)
      if (const std::optional<ImageInfo> &image = unit.bound.store->image;
          image && (!mustBeWritten || isWritten(*unit.bound.resource))) {
        std::array<uint32_t, 3> size = coordinateExtents(*image);
        return {size[0], size[1], isCompute ? size[2] : 1};
      }
  if (!isCompute)
    shader_.refuseWithNeeds("the viewport needs a size: give --size WxH, or bind an image");
  return {1, 1, 1};
}

void Step::prepareOutputs(const Job &job, const Pass &pass, Bindings &bindings) {
  auto boundAs = [&](const std::string &name, const std::string &option) -> const Bound & {
    const Bound *bound = bindings.latest(name);
    if (!bound)
      shader_.refuseWithNeeds(option + " names " + inQuotes(name) + ", to which nothing is bound");
    return *bound;
  };
  for (const std::string &name : pass.kept)
    boundAs(name, "--keep").store->isKept = true;
  for (const Save &save : pass.saves)
    sinks_.emplace_back(boundAs(save.name, "--save"), save.path, hasManyFrames(job),
                        bindings.flipsFiles());
}

void Step::beginFrame(uint64_t frame) {
  const Program &program = shader_.program();
  for (const auto &[bound, sampler, mipmapper] : units_) {
    const Store &store = *bound.store;
    if (!store.image) {
      program.bind(bound.resource->name, store.currentBuffer());
      continue;
    }
    Image image = store.currentImage();
    if (mipmapper && (frame == 0 || store.isWritten || store.isStreamed))
      mipmapper->generate(image);
    if (!mipmapper && store.image->levels > 1)
      image = image.level(0);
    if (const std::optional<Format> &view = bound.view)
      image = about(shader_.subject(*bound.resource), [&] { return image.as(*view); });
    program.bind(bound.resource->name, image, sampler);
  }
  if (depth_)
    draw_.depth = depth_->currentImage();
  uniforms_.value().set(frame);
}

void Step::launch() const {
  if (shader_.program().isCompute())
    dispatchOver(shader_.program(), size_);
  else
    shader_.program().draw(draw_);
}

} // namespace glslcl::run
