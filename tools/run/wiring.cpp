// First every pass's bindings are matched, since a later pass may change an earlier image's format.
// Then each becomes a pass of the graph.
#include "run/wiring.h"

#include "run/effects.h"
#include "run/extents.h"
#include "run/geometry.h"
#include "run/text.h"
#include "run/values.h"

#include <algorithm>

namespace glslcl::run {
namespace {

bool takesSampler(const ResourceInfo &resource) {
  return resource.kind == ResourceKind::Sampler || resource.kind == ResourceKind::SamplerState;
}

effect::Size sizeFrom(const std::array<uint32_t, 3> &extents) {
  return {extents[0], extents[1], extents[2]};
}

class GraphBuilder {
public:
  GraphBuilder(const Job &job, Wiring &wiring) : job_(job), wiring_(wiring), graph_(wiring.graph) {}

  void build() {
    forEachPass([&](size_t index) { matchBindings(index); });
    wiring_.bindings.chooseDepths();
    for (Store &store : wiring_.bindings.stores())
      addResource(store);
    forEachPass([&](size_t index) {
      addPass(index);
      for (const auto &[bound, path] : saves_[index])
        addSave(index, bound, path);
    });
  }

private:
  template <class Work>
  void forEachPass(Work work) const {
    for (size_t index = 0; index < job_.passes.size(); ++index)
      job_.passes.size() == 1 ? work(index)
                              : about("pass " + std::to_string(index + 1), [&] { work(index); });
  }

  // That of the first written image, else of the first image, else one work-group.
  std::array<uint32_t, 3> defaultLaunchSize(size_t index) const {
    const Shader &shader = wiring_.shaders[index];
    const bool isCompute = shader.program().isCompute;
    for (const bool mustBeWritten : {true, false})
      for (const Bound &bound : wiring_.bindings.ofPass(index))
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
    const Pass &pass = job_.passes[index];
    const Shader &shader = wiring_.shaders[index];
    Bindings &bindings = wiring_.bindings;
    for (const Save &save : pass.saves)
      if (!bindings.latest(save.name) && !(pass.depth && save.name == kDepthName))
        shader.resource(save.name, "--save",
                        [](const ResourceInfo &it) { return takesImage(it) || takesBuffer(it); });
    for (const SamplerChoice &choice : pass.samplers)
      shader.resource(choice.name, "--sampler", takesSampler);
    bindings.addPass(index, shader);

    const std::array<uint32_t, 3> size =
        sizes_.emplace_back(pass.size ? *pass.size : defaultLaunchSize(index));
    if (shader.program().isCompute ? pass.depth.has_value() : size[2] != 1)
      refuse(pass.depth ? "--depth needs a fragment shader" : "a viewport's --size has two axes");
    if (pass.depth) {
      const bool isReversed =
          *pass.depth == Compare::Greater || *pass.depth == Compare::GreaterEqual;
      bindings.addDepth(index, size[0], size[1], isReversed ? 0 : 1);
    }
    const auto boundAs = [&](const std::string &name, const std::string &option) -> const Bound & {
      const Bound *bound = bindings.latest(name);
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
      bound.store->isSavedRaw |= !files::encodingOf(save.path);
    }
  }

  void addResource(Store &store) {
    effect::Resource resource = {store.subject, {double(store.bytes), 1, 1}};
    if (const std::optional<ImageInfo> &image = store.image)
      resource = {store.subject, {image->width, image->height, image->depth},
                  image->format, effect::kNone,
                  image->type,   image->samples};
    resource.isBuffer = !store.image;
    resource.clear.emplace().fill(store.clearValue);
    resource.isPersistent = store.isKept && !store.isStreamed;
    store.resource = graph_.add(resource);
    if (!store.isStreamed && store.contents.bytes.empty())
      return;
    graph_.inputs.push_back(
        {.name = store.subject,
         .resource = store.resource,
         .isScratch = store.isStreamed || store.isKept || !hasManyFrames(job_)});
    wiring_.inputs.push_back(&store);
  }

  Sampler samplerOf(size_t index, const ResourceInfo &resource, const Store *store) const {
    const Pass &pass = job_.passes[index];
    SamplerChoice choice;
    if (pass.dialect == Dialect::Shadertoy && store &&
        store->isPicture) { // as the site sets textures
      choice.mipmap = SamplerChoice::Linear;
      choice.wrap.fill(SamplerChoice::Repeat);
    }
    for (const SamplerChoice &given : pass.samplers)
      if (given.name == resource.name)
        choice = given;
      else if (resource.kind == ResourceKind::Texture) // Vulkan's, which any sampler may meet
        choice.mipmap = std::max(choice.mipmap, given.mipmap);
    return samplerFrom(choice);
  }

  // A dialect's own inputs become the images that the command line binds to their names.
  void addPass(size_t index) {
    const Pass &pass = job_.passes[index];
    const Shader &shader = wiring_.shaders[index];
    const std::vector<Bound> bound = wiring_.bindings.ofPass(index);
    std::map<effect::Index, effect::Index> shared;
    for (const effect::Input &input : shader.graph().inputs)
      if (const auto same = std::ranges::find(bound, input.name, &Bound::name); same != bound.end())
        shared[input.resource] = same->store->resource;
    graph_.append(shader.graph(), sizeFrom(sizes_[index]), shared);

    effect::Pass &added = graph_.passes.back();
    added.name = "pass " + std::to_string(index + 1) + " (" + shader.name() + ')';
    added.isRequired = true;
    added.isBottomUp = wiring_.bindings.flipsFiles();
    added.size = sizeFrom(sizes_[index]);
    chooseLaunch(job_, pass, added);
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

  bool isWrittenAfter(size_t index, const Store *store) const {
    for (size_t later = index + 1; later < job_.passes.size(); ++later)
      for (const Bound &bound : wiring_.bindings.ofPass(later))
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
    std::optional<ImageInfo> image = bound.store->image;
    if (image && bound.view)
      image->format = *bound.view;
    wiring_.sinks.emplace_back(bound.name, path, image, hasManyFrames(job_),
                               wiring_.bindings.flipsFiles());
  }

  const Job &job_;
  Wiring &wiring_;
  effect::Graph &graph_;
  // For each pass.
  std::vector<std::array<uint32_t, 3>> sizes_;
  std::vector<std::vector<std::pair<Bound, std::string>>> saves_;
};

} // namespace

Wiring::Wiring(const Job &job) : bindings(job) {
  for (const Pass &pass : job.passes)
    shaders.emplace_back(job, pass);
  GraphBuilder(job, *this).build();
}

} // namespace glslcl::run
