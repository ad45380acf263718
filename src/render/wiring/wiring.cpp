// First every pass's bindings are matched, since a later pass may change an earlier image's format.
// Then each becomes a pass of the graph.
#include "render/wiring/wiring.h"

#include "media/picture.h"
#include "render/wiring/bindings.h"
#include "render/wiring/extents.h"
#include "render/wiring/geometry.h"
#include "render/wiring/values.h"

#include <algorithm>

namespace glslcl::render::wiring {
namespace {

bool takesSampler(const ResourceInfo &resource) {
  return resource.kind == ResourceKind::Sampler || resource.kind == ResourceKind::SamplerState;
}

effect::Size sizeFrom(const std::array<uint32_t, 3> &extents) {
  return {extents[0], extents[1], extents[2]};
}

// A dialect's y points up. Every pass shares its images, so the whole run turns over.
bool flipsFiles(const Job &job) {
  return job.flipsY || std::ranges::any_of(job.effects, [](const Effect &effect) {
           return effect.dialect > Dialect::Glsl;
         });
}

class GraphBuilder {
public:
  explicit GraphBuilder(const Job &job)
      : passes_(job.effects.begin(), job.effects.end()), bindings_(passes_, flipsFiles(job)) {
    wiring_.hasManyFrames = job.frames.has_value();
    wiring_.flipsFiles = flipsFiles(job);
    for (const WiredPass &pass : passes_) {
      shaders_.emplace_back(job, pass);
      for (const Binding &binding : pass.bindings)
        wiring_.hasManyFrames |= binding.source.kind == Source::Stream;
    }
  }

  Wiring build() {
    forEachPass([&](size_t index) { matchBindings(index); });
    bindings_.chooseDepths(graph_.warnings);
    for (WiredResource &store : bindings_.stores())
      addResource(store);
    forEachPass([&](size_t index) {
      addPass(index);
      for (const auto &[bound, path] : saves_[index])
        addSave(index, bound, path);
    });
    return std::move(wiring_);
  }

private:
  template <class Work>
  void forEachPass(Work work) const {
    for (size_t index = 0; index < passes_.size(); ++index)
      passes_.size() == 1 ? work(index)
                          : about("pass " + std::to_string(index + 1), [&] { work(index); });
  }

  // That of the first written image, else of the first image, else one work-group.
  std::array<uint32_t, 3> defaultLaunchSize(size_t index) const {
    const Shader &shader = shaders_[index];
    const bool isCompute = shader.program().isCompute;
    for (const bool mustBeWritten : {true, false})
      for (const Bound &bound : bindings_.ofPass(index))
        if (const std::optional<ImageInfo> &image = bound.store->image;
            image && (!mustBeWritten || isWritten(*bound.resource))) {
          const std::array<uint32_t, 3> size = coordinateExtents(*image);
          return {size[0], size[1], isCompute ? size[2] : 1};
        }
    if (!isCompute)
      shader.refuseWithNeeds("the viewport needs a size: give --size WxH, or bind an image");
    return {1, 1, 1};
  }

  void matchBindings(size_t index) {
    const WiredPass &pass = passes_[index];
    const Shader &shader = shaders_[index];
    for (const Save &save : pass.saves)
      if (!bindings_.latest(save.name) && !(pass.depth && save.name == kDepthName))
        shader.resource(save.name, "--save",
                        [](const ResourceInfo &it) { return takesImage(it) || takesBuffer(it); });
    for (const auto &[name, sampler] : pass.samplers)
      shader.resource(name, "--sampler", takesSampler);
    bindings_.addPass(index, shader);

    const std::array<uint32_t, 3> size =
        sizes_.emplace_back(pass.extents() ? pass.extents().value() : defaultLaunchSize(index));
    if (shader.program().isCompute ? pass.depth.has_value() : size[2] != 1)
      refuse(pass.depth ? "--depth needs a fragment shader" : "a viewport's --size has two axes");
    if (pass.depth) {
      const bool isReversed =
          *pass.depth == Compare::Greater || *pass.depth == Compare::GreaterEqual;
      bindings_.addDepth(index, size[0], size[1], isReversed ? 0 : 1);
    }
    const auto boundAs = [&](const std::string &name, const std::string &option) -> const Bound & {
      const Bound *bound = bindings_.latest(name);
      if (!bound)
        shader.refuseWithNeeds(option + " names " + inQuotes(name) + ", to which nothing is bound");
      return *bound;
    };
    for (const std::string &name : pass.kept)
      boundAs(name, "--keep").store->isKept = true;
    saves_.emplace_back();
    for (const Save &save : pass.saves) {
      const Bound &bound =
          saves_.back().emplace_back(boundAs(save.name, "--save"), save.path).first;
      bound.store->isSavedRaw |= !media::pictureTypeOfName(save.path);
    }
  }

  void addResource(WiredResource &store) {
    effect::Resource resource = {store.subject, {double(store.bytes), 1, 1}};
    if (const std::optional<ImageInfo> &image = store.image)
      resource = {store.subject, {image->width, image->height, image->depth},
                  image->format, effect::kNone,
                  image->type,   image->samples};
    resource.isBuffer = !store.image;
    resource.clear.emplace().fill(store.clearValue);
    resource.isPersistent = store.isKept && !store.isStreamed;
    store.resource = graph_.add(resource);
    if (!store.isStreamed && !store.contents)
      return;
    graph_.inputs.push_back(
        {.name = store.subject,
         .resource = store.resource,
         .isScratch = store.isStreamed || store.isKept || !wiring_.hasManyFrames});
    Frame streamed;
    streamed.info.image =
        store.image.value_or(ImageInfo{ImageType::Buffer, "r8", uint32_t(store.bytes)});
    wiring_.inputs.push_back({store.subject, store.contents.value_or(streamed)});
  }

  Sampler samplerOf(size_t index, const ResourceInfo &resource, const WiredResource *store) const {
    const WiredPass &pass = passes_[index];
    if (pass.samplers.contains(resource.name))
      return pass.samplers.at(resource.name);
    Sampler sampler;
    if (pass.dialect == Dialect::Shadertoy && store && store->isPicture) { // as the site has it
      sampler.mipFilter = MipFilter::Linear;
      sampler.wrap.fill(Wrap::Repeat);
    }
    for (const auto &[name, other] : pass.samplers)
      if (resource.kind == ResourceKind::Texture) // Vulkan's, which any sampler may meet
        sampler.mipFilter = std::max(sampler.mipFilter, other.mipFilter);
    return sampler;
  }

  // A dialect's own inputs become the images that the command line binds to their names.
  void addPass(size_t index) {
    const WiredPass &pass = passes_[index];
    const Shader &shader = shaders_[index];
    const std::vector<Bound> bound = bindings_.ofPass(index);
    std::map<effect::Index, effect::Index> shared;
    for (const effect::Input &input : shader.graph().inputs)
      if (const auto same = std::ranges::find(bound, input.name, &Bound::name); same != bound.end())
        shared[input.resource] = same->store->resource;
    graph_.append(shader.graph(), sizeFrom(sizes_[index]), shared);

    effect::Pass &added = graph_.passes.back();
    added.name = "pass " + std::to_string(index + 1) + " (" + shader.name() + ')';
    added.isRequired = true;
    added.isBottomUp = wiring_.flipsFiles;
    added.size = sizeFrom(sizes_[index]);
    chooseLaunch(pass, pass.extents().has_value(), added, graph_.warnings);
    std::erase_if(added.bindings, [&](const effect::Binding &binding) {
      return binding.name.empty() || std::ranges::count(bound, binding.name, &Bound::name);
    });
    for (const Bound &one : bound) {
      if (one.resource)
        added.bindings.push_back({one.resource->name, one.store->resource,
                                  samplerOf(index, *one.resource, one.store), 0, one.view});
      else
        added.depth = one.store->resource;
    }
    added.depthCompare = pass.depth.value_or(Compare::Less);
    for (const ResourceInfo &resource : shader.program().resources)
      if (resource.kind == ResourceKind::SamplerState)
        added.bindings.push_back(
            {resource.name, effect::kNone, samplerOf(index, resource, nullptr)});
    addGeometry(pass, shader, graph_);
    wiring_.uniforms.add(pass, shader, graph_);
  }

  bool isWrittenAfter(size_t index, const WiredResource *store) const {
    for (size_t later = index + 1; later < passes_.size(); ++later)
      for (const Bound &bound : bindings_.ofPass(later))
        if (bound.store == store && isWritten(*bound.resource))
          return true;
    return false;
  }

  void addSave(size_t index, const Bound &bound, const std::string &path) {
    effect::Index saved = bound.store->resource;
    if (isWrittenAfter(index, bound.store)) { // it is saved as this pass left it
      effect::Resource copy = graph_.resources[saved];
      copy.clear.reset();
      copy.isPersistent = false;
      const effect::Index snapshot = graph_.add(copy);
      graph_.passes.push_back({.name = "saving " + inQuotes(bound.name),
                               .bindings = {{"", saved}, {"", snapshot}},
                               .launch = effect::Pass::Copy,
                               .isGlue = true});
      saved = snapshot;
    }
    graph_.outputs.push_back({bound.name, saved});
    wiring_.outputs.push_back({{bound.name, path}, bound.view});
  }

  const std::vector<WiredPass> passes_;
  Wiring wiring_;
  effect::Graph &graph_ = wiring_.graph;
  Bindings bindings_;
  std::deque<Shader> shaders_;
  // For each pass.
  std::vector<std::array<uint32_t, 3>> sizes_;
  std::vector<std::vector<std::pair<Bound, std::string>>> saves_;
};

} // namespace

Wiring wire(const Job &job) { return GraphBuilder(job).build(); }

} // namespace glslcl::render::wiring
