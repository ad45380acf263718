// A pass joins the group before it if that is safe, saves memory traffic and keeps the code short.
#include "effect/merger.h"

#include <algorithm>

namespace glslcl::effect {
namespace {

// Beyond this many instructions a kernel loses more to registers and lanes than it saves. A light
// pass may always join.
constexpr uint64_t kMergedWeight = 4000, kLightWeight = 200;
// Each image is an argument of the kernel.
constexpr size_t kMergedImages = 24;

using Unit = PassRunner::Unit;

bool isWrite(const Unit &unit) {
  return unit.info->writes || unit.info->kind == ResourceInfo::Kind::Output;
}

// Whether its launch has one invocation for each texel of every image that it writes, and it binds
// only whole images, with no mipmaps.
bool hasPlainImages(const PassRunner &runner, const Sizes &sizes) {
  const Pass &pass = runner.pass();
  if (!runner.program() || pass.launch != Pass::Invocations || pass.depth != kNone ||
      pass.state != DrawState() || !pass.macros.empty() ||
      std::ranges::count(pass.bindings, kNone, &Binding::resource))
    return false;
  const std::array<uint32_t, 3> extent = sizes.extents(pass.size);
  return extent[2] == 1 && std::ranges::any_of(runner.units(), isWrite) &&
         std::ranges::all_of(runner.units(), [&](const Unit &unit) {
           const Binding &binding = *unit.binding;
           const std::optional<ImageInfo> &image =
               sizes.shape(sizes.standingFor(binding.resource)).image;
           if (!image || binding.view || binding.layer ||
               binding.sampler.mipFilter != MipFilter::None ||
               binding.sampler.minFilter != binding.sampler.magFilter)
             return false;
           return !isWrite(unit) ||
                  (image->type == ImageType::D2 && image->width == extent[0] &&
                   image->height == extent[1] && image->format.scalar() == ScalarType::Float &&
                   unit.info->format.value_or(image->format) == image->format);
         });
}

class Group {
public:
  explicit Group(const Sizes &sizes) : sizes_(sizes) {}

  // The cheap tests come first, since the others compile the pass.
  bool accepts(PassRunner &next) const {
    if (members.empty() || !hasPlainImages(next, sizes_) || !hasPlainImages(*members[0], sizes_) ||
        sizes_.extents(next.pass().size) != sizes_.extents(members[0]->pass().size) ||
        images_.size() + next.units().size() > kMergedImages)
      return false;
    bool gains = false;
    for (const Use &use : next.uses(sizes_)) {
      if (use.writes && images_.contains(use.resource))
        return false;
      gains |= !use.writes && use.age == 0 && images_.contains(use.resource);
    }
    if (!gains || !readsPointwise(next) || !standsAlone(next) || !standsAlone(*members[0]))
      return false;
    uint64_t weight = 0;
    for (PassRunner *member : members)
      weight += member->reach(sizes_).weight;
    const uint64_t added = next.reach(sizes_).weight;
    return std::min(weight, added) <= kLightWeight || weight + added <= kMergedWeight;
  }

  void add(PassRunner &runner) {
    members.push_back(&runner);
    for (const Use &use : runner.uses(sizes_))
      images_[use.resource] |= use.writes;
  }

  std::vector<PassRunner *> members;

private:
  bool readsPointwise(PassRunner &runner) const {
    return std::ranges::all_of(runner.units(), [&](const Unit &unit) {
      const Index resource = sizes_.standingFor(unit.binding->resource);
      const auto found = images_.find(resource);
      return found == images_.end() || !found->second || unit.binding->age > 0 ||
             (runtime::canBeCarried(sizes_.shape(resource).image.value().format) &&
              unit.info->scalar == ScalarType::Float && unit.info->imageType == ImageType::D2 &&
              !unit.info->isShadow && runner.canBePart() &&
              runner.reach(sizes_).pointwise.contains(unit.info->name));
    });
  }

  bool standsAlone(PassRunner &runner) const {
    const Uses uses = runner.uses(sizes_);
    const auto isAlsoBoundOtherwise = [&](const Use &use) {
      return use.writes && std::ranges::count_if(uses, [&](const Use &it) {
                             return it.resource == use.resource && it.age == 0;
                           }) > 1;
    };
    return std::ranges::none_of(uses, isAlsoBoundOtherwise) && runner.canBePart() &&
           fillsItsImages(runner, sizes_);
  }

  const Sizes &sizes_;
  std::map<Index, bool> images_; // that the members bind, and whether one writes it
};

bool canShare(const Unit &unit) {
  return unit.info->kind == ResourceInfo::Kind::Sampler && !unit.info->isShadow &&
         unit.binding->sampler.wrap[0] != Wrap::Border &&
         unit.info->name.find_first_of(".[") == std::string::npos;
}

// Passes that read an image in the same way share one uniform, and so their loads.
std::string sharedName(const Unit &unit, Index resource) {
  const Sampler &sampler = unit.binding->sampler;
  std::string name = "in" + std::to_string(resource) + "_" + std::to_string(unit.binding->age) +
                     '_' + unit.info->type + '_';
  for (const int setting :
       {int(sampler.magFilter), int(sampler.wrap[0]), int(sampler.wrap[1]), int(sampler.wrap[2])})
    name += std::to_string(setting);
  return name;
}

} // namespace

bool fillsItsImages(PassRunner &runner, const Sizes &sizes) {
  return hasPlainImages(runner, sizes) && !runner.program().value().hasVertexShader() &&
         std::ranges::all_of(runner.units(), [&](const Unit &unit) {
           return !isWrite(unit) || runner.reach(sizes).filled.contains(unit.info->name);
         });
}

std::vector<size_t> groupPasses(const std::vector<PassRunner *> &runners, const Sizes &sizes) {
  std::vector<size_t> counts;
  std::optional<Group> group;
  for (PassRunner *runner : runners) {
    if (!group || !group->accepts(*runner)) {
      group.emplace(sizes);
      counts.push_back(0);
    }
    group->add(*runner);
    ++counts.back();
  }
  return counts;
}

MergePlan planMerge(const std::vector<PassRunner *> &group, const Sizes &sizes,
                    llvm::function_ref<bool(Index)> isNeeded) {
  MergePlan plan = {
      {.name = group[0]->pass().name + " and the " + std::to_string(group.size() - 1) + " after it",
       .size = group[0]->pass().size}};
  std::map<Index, unsigned> carried;
  for (const PassRunner *runner : group) {
    const std::string prefix = 'p' + std::to_string(plan.parts.size()) + '_';
    runtime::ProgramPart &part =
        plan.parts.emplace_back(runtime::ProgramPart{runner->program().value(), prefix});
    for (const Uniform &uniform : runner->pass().uniforms)
      plan.pass.uniforms.push_back({prefix + uniform.name, uniform.values});
    for (const Unit &unit : runner->units()) {
      const std::string &own = unit.info->name;
      Binding binding = *unit.binding;
      binding.resource = sizes.standingFor(binding.resource);
      binding.name = prefix + own;
      if (isWrite(unit)) {
        const Format format = sizes.shape(binding.resource).image.value().format;
        carried[binding.resource] = plan.images.size();
        plan.images.emplace_back(
            format, isNeeded(binding.resource) ? "out" + std::to_string(plan.images.size()) : "");
        plan.key += std::string(format.name()) + plan.images.back().second;
        if (!plan.images.back().second.empty())
          plan.pass.bindings.push_back({plan.images.back().second, binding.resource});
      }
      if (binding.age == 0 && carried.contains(binding.resource)) {
        part.carried[own] = carried[binding.resource];
      } else {
        const std::string shared = sharedName(unit, binding.resource);
        if (canShare(unit) &&
            !std::ranges::count(part.renamed, shared, &decltype(part.renamed)::value_type::second))
          part.renamed[own] = binding.name = shared;
        if (!std::ranges::count(plan.pass.bindings, binding.name, &Binding::name))
          plan.pass.bindings.push_back(binding);
      }
      plan.key += prefix + own + std::to_string(binding.resource) + ' ';
    }
  }
  return plan;
}

} // namespace glslcl::effect
