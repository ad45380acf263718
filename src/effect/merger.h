// Chooses neighbouring passes to run as one kernel: a pass that reads an earlier one's image only
// at its own pixel, and passes that read the same images. What they hand over never reaches memory,
// but is rounded as its format would round it.
#pragma once

#include "effect/runner.h"

namespace glslcl::effect {

// Whether each invocation surely writes its own texel of every image that the pass writes.
bool fillsItsImages(PassRunner &runner, const Sizes &sizes);

// Cuts `runners` into groups of neighbours, and returns how many each has. Most have one.
std::vector<size_t> groupPasses(const std::vector<PassRunner *> &runners, const Sizes &sizes);

struct MergePlan {
  Pass pass; // without its source
  std::vector<runtime::ProgramPart> parts;
  std::vector<std::pair<Format, std::string>> images;
  std::string key; // equal for plans of the same passes that give the same kernel
};

// `isNeeded` says whether anything outside the group wants a resource.
MergePlan planMerge(const std::vector<PassRunner *> &group, const Sizes &sizes,
                    llvm::function_ref<bool(Index resource)> isNeeded);

} // namespace glslcl::effect
