#include "effect/runners.h"

#include "effect/errors.h"
#include "effect/merger.h"
#include "runtime/task.h"

#include <algorithm>

namespace glslcl::effect {

PassRunners::PassRunners(const Context &context, const Graph &graph, const ExecutorOptions &options)
    : context_(context), graph_(graph), options_(options),
      kernels_(context, options.program.target) {
  for (const Pass &pass : graph.passes)
    runners_.emplace_back(graph, pass);
  compile();
}

void PassRunners::compile() {
  uses.clear();
  for (Index pass = 0; pass < graph_.passes.size(); ++pass) {
    std::ranges::move(runners_[pass].compile(context_, options_.program),
                      std::back_inserter(warnings));
    uses.push_back(runners_[pass].uses());
  }
}

void PassRunners::inPass(Index pass, llvm::function_ref<void()> work) const {
  graph_.passes.size() == 1 ? work() : about(runners_[pass].pass().name, work);
}

// Whether anything but the passes of `group` wants what they write to `resource`.
bool PassRunners::isNeededBeyond(Passes group, Passes all, const Sizes &sizes,
                                 Index resource) const {
  const auto isResult = [&](const Output &it) {
    return sizes.standingFor(it.resource) == resource;
  };
  const auto wantsIt = [&](Index pass) {
    return std::ranges::any_of(uses[pass], [&](const Use &use) {
      return use.resource == resource && (use.age > 0 || !std::ranges::count(group, pass));
    });
  };
  return std::ranges::any_of(graph_.outputs, isResult) || std::ranges::any_of(all, wantsIt) ||
         sizes.isGiven(resource) || graph_.resources[resource].isPersistent;
}

Index PassRunners::mergedPass(Passes group, Passes all, const Sizes &sizes) {
  std::vector<PassRunner *> members;
  for (const Index pass : group)
    members.push_back(&runners_[pass]);
  MergePlan plan = planMerge(
      members, sizes, [&](Index resource) { return isNeededBeyond(group, all, sizes, resource); });
  const std::pair key = {std::vector(group.begin(), group.end()), plan.key};
  if (!mergedByPlan_.contains(key)) {
    plan.pass.sources = {{.name = "<merged passes>",
                          .text = runtime::mergeParts(plan.parts, plan.images),
                          .language = Language::Ir}};
    plan.pass.isGlue = true; // a pass that is checked never merges, so this one needs no checks
    PassRunner runner(graph_, mergedPasses_.emplace_back(std::move(plan.pass)));
    runner.compile(context_, options_.program);
    mergedByPlan_[key] = runners_.size();
    runners_.push_back(std::move(runner));
  }
  const Index pass = mergedByPlan_[key];
  uses.resize(runners_.size());
  uses[pass] = runners_[pass].uses();
  runners_[pass].follow(sizes);
  return pass;
}

// It takes a compile to learn that a pass fills its images, so ask only where that saves work.
bool PassRunners::sparesAClear(Index pass, const Sizes &sizes) {
  const auto isCleared = [&](const Use &use) {
    return use.writes && graph_.resources[use.resource].clear;
  };
  return options_.program.optimize && std::ranges::any_of(uses[pass], isCleared) &&
         fillsItsImages(runners_[pass], sizes);
}

void PassRunners::findConvolutions(Passes passes, const Sizes &sizes) {
  std::vector<bool> isWritten(graph_.resources.size());
  for (const Index pass : passes)
    for (const Use &use : uses[pass]) {
      sizes.shape(use.resource); // it is worked out at its first use, which threads cannot share
      if (use.writes)
        isWritten[use.resource] = true;
    }
  runtime::runInParallel(context_, passes.size(), [&](size_t job) {
    runners_[passes[job]].findConvolution(kernels_, sizes, isWritten);
  });
}

// Makes one step of the convolution that starts `rest` and of its siblings. Returns what is left.
PassRunners::Passes PassRunners::addLayer(std::vector<Step> &steps, Passes rest) {
  runtime::Convolution layer = runners_[rest[0]].foundConvolution().value();
  std::vector<Index> members = {rest[0]};
  for (const Index pass : rest.subspan(options_.merge ? 1 : rest.size())) {
    const std::optional<runtime::Convolution> &next = runners_[pass].foundConvolution();
    const std::optional<runtime::Convolution> both = next ? layer.joinedWith(*next) : std::nullopt;
    if (!both)
      break;
    layer = *both;
    members.push_back(pass);
  }
  const auto [entry, isNew] = layersByPasses_.emplace(members, runners_.size());
  if (isNew)
    runners_.emplace_back(graph_, mergedPasses_.emplace_back(Pass{graph_.passes[rest[0]].name}));
  const Index pass = entry->second;
  runners_[pass].convolve(layer);
  uses.resize(runners_.size());
  uses[pass] = runners_[pass].uses();
  steps.push_back({pass, layer.fillsItsImages()});
  convolutions.push_back({members, layer.summary(), layer.text()});
  return rest.subspan(members.size());
}

void PassRunners::addOthers(std::vector<Step> &steps, Passes others, Passes all,
                            const Sizes &sizes) {
  std::vector<PassRunner *> runners;
  for (const Index pass : others)
    runners.push_back(&runners_[pass]);
  const bool merges = options_.merge && options_.program.optimize && !options_.afterPass;
  for (const size_t count :
       merges ? groupPasses(runners, sizes) : std::vector<size_t>(others.size(), 1)) {
    steps.push_back(count > 1 ? Step{mergedPass(others.first(count), all, sizes), true}
                              : Step{others[0], sparesAClear(others[0], sizes)});
    others = others.subspan(count);
  }
}

std::vector<Step> PassRunners::chooseSteps(const Sizes &sizes) {
  for (Index pass = 0; pass < graph_.passes.size(); ++pass) {
    if (!sizes.runs(pass))
      continue;
    uses[pass] = runners_[pass].uses(sizes);
    if (std::ranges::count(uses[pass], kNone, &Use::resource))
      refuse(graph_.passes[pass].name + " reads earlier frames of an image that no pass makes");
  }
  const std::vector<Index> passes = neededPasses(graph_, sizes, uses);
  for (const Index pass : passes)
    inPass(pass, [&] { runners_[pass].follow(sizes); });
  if (options_.convolve && options_.program.optimize && !options_.afterPass)
    findConvolutions(passes, sizes);
  convolutions.clear();
  std::vector<Step> steps;
  for (Passes rest = passes; !rest.empty();) {
    const auto layer = std::ranges::find_if(
        rest, [&](Index pass) { return runners_[pass].foundConvolution().has_value(); });
    addOthers(steps, {rest.begin(), layer}, passes, sizes);
    rest = layer == rest.end() ? Passes() : addLayer(steps, {layer, rest.end()});
  }
  return steps;
}

} // namespace glslcl::effect
