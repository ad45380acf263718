// The runners of a graph's passes, and of the passes that are merged from them.
#pragma once

#include "effect/runner.h"

#include <llvm/ADT/STLExtras.h>

#include <deque>

namespace glslcl::effect {

class PassRunners {
public:
  PassRunners(const Context &context, const Graph &graph, const ExecutorOptions &options);

  // The graph's passes keep their numbers, and the merged ones follow.
  PassRunner &operator[](Index pass) { return runners_[pass]; }

  // Compiles the passes whose macros have changed, and finds what each uses.
  void compile();
  // Finds the convolutions among the passes that a frame needs, and merges what it can of the rest.
  // It also makes `uses` name the resources that stand for the bound ones.
  std::vector<Step> chooseSteps(const Sizes &sizes);

  // Puts the pass's name before any error of `work`.
  void inPass(Index pass, llvm::function_ref<void()> work) const;

  std::vector<Uses> uses; // for each pass
  std::vector<Diagnostic> warnings;
  std::vector<ConvolutionInfo> convolutions; // among the steps that were chosen last

private:
  using Passes = std::span<const Index>;

  bool isNeededBeyond(Passes group, Passes all, const Sizes &sizes, Index resource) const;
  Index mergedPass(Passes group, Passes all, const Sizes &sizes);
  void findConvolutions(Passes passes, const Sizes &sizes);
  Passes addLayer(std::vector<Step> &steps, Passes rest);
  void addOthers(std::vector<Step> &steps, Passes others, Passes all, const Sizes &sizes);
  bool sparesAClear(Index pass, const Sizes &sizes);

  const Context &context_;
  const Graph &graph_;
  const ExecutorOptions &options_;
  std::deque<PassRunner> runners_;
  // Merged passes are kept, because earlier sizes and parameters may return.
  std::deque<Pass> mergedPasses_;
  std::map<std::pair<std::vector<Index>, std::string>, Index> mergedByPlan_;
  runtime::ConvolutionKernels kernels_;
  std::map<std::vector<Index>, Index> layersByPasses_;
};

} // namespace glslcl::effect
