#include "effect/pinning.h"

#include "runtime/pinning.h"
#include "runtime/task.h"

#include <algorithm>

namespace glslcl::effect {
namespace {

bool writesAnyOf(const Uses &uses, const std::set<Index> &resources) {
  return std::ranges::any_of(
      uses, [&](const Use &use) { return use.writes && resources.contains(use.resource); });
}

// A last bit can move such a texel by a whole code, which a sharpening pass would make several.
bool isCoarse(const MemoryInfo &shape) { return shape.image && shape.image->format.bits(0) < 16; }

// What a later frame reads, and what a pass magnifies. Our own passes round only to a code.
std::set<Index> directlySensitive(const Context &context, const Graph &graph, const Sizes &sizes,
                                  PassRunners &runners, const std::vector<Index> &passes) {
  std::set<Index> sensitive, written;
  std::vector<Index> readers;
  for (const Index pass : passes) {
    const Uses &uses = runners.uses[pass];
    const bool isAuthors = !graph.passes[pass].isGlue && runners[pass].program();
    bool needsALook = false;
    for (const Use &use : uses) {
      const bool isHandedOn = isAuthors && written.contains(use.resource);
      if (use.age > 0 || graph.resources[use.resource].isPersistent ||
          (isHandedOn && isCoarse(sizes.shape(use.resource))))
        sensitive.insert(use.resource);
      else
        needsALook |= isHandedOn;
    }
    // A layer needs no compile to tell, and that of its own code would take long.
    const std::optional<runtime::Convolution> &layer = runners[pass].foundConvolution();
    if (needsALook && (!layer || layer->magnifiesItsInputs()))
      readers.push_back(pass);
    for (const Use &use : uses)
      if (use.writes)
        written.insert(use.resource);
  }
  std::vector<std::set<std::string>> names(readers.size());
  runtime::runInParallel(context, readers.size(), [&](size_t job) {
    names[job] = runtime::sensitiveResources(runners[readers[job]].program().value());
  });
  for (size_t job = 0; job < readers.size(); ++job)
    for (const auto &[binding, info] : runners[readers[job]].units())
      if (names[job].contains(info->name))
        sensitive.insert(sizes.standingFor(binding->resource));
  return sensitive;
}

} // namespace

void pinSensitiveSteps(const Context &context, const Graph &graph, const Sizes &sizes,
                       PassRunners &runners, const std::vector<Step> &steps) {
  const std::vector<Index> passes = neededPasses(graph, sizes, runners.uses);
  std::set<Index> sensitive = directlySensitive(context, graph, sizes, runners, passes);
  // What is read from an earlier frame is in the set already, so one sweep does.
  std::for_each(passes.rbegin(), passes.rend(), [&](Index pass) {
    if (writesAnyOf(runners.uses[pass], sensitive))
      for (const Use &use : runners.uses[pass])
        sensitive.insert(use.resource);
  });
  for (const Step &step : steps)
    if (const std::optional<Program> &program = runners[step.pass].program();
        program && writesAnyOf(runners.uses[step.pass], sensitive))
      runtime::pinOutputs(*program);
}

} // namespace glslcl::effect
