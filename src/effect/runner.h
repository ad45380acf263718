// One pass with its compiled program, or one layer of a network with its kernel.
#pragma once

#include "effect/slot_memory.h"
#include "runtime/convolution.h"

namespace glslcl::effect {

class PassRunner {
public:
  // A binding that the shader uses.
  struct Unit {
    const Binding *binding;
    const ResourceInfo *info;
  };

  PassRunner(const Graph &graph, const Pass &pass) : graph_(graph), pass_(pass) {}

  // Does nothing unless a macro has changed. Returns the warnings.
  std::vector<Diagnostic> compile(const Context &context, const ProgramOptions &options);
  const Pass &pass() const { return pass_; }
  const std::vector<Unit> &units() const { return units_; }
  Uses uses() const;
  Uses uses(const Sizes &sizes) const; // with the resources that stand for the bound ones
  const std::optional<Program> &program() const { return program_; } // none for a copy or a layer

  // Takes the launch's size, and sets the uniforms that stay the same from frame to frame.
  void follow(const Sizes &sizes);
  void bind(const Sizes &sizes, const SlotMemory &store, const Clock &clock);
  bool drawsOver(Index resource, const Sizes &sizes) const; // all of it, with what is bound
  void announce() const;                                    // as Program does
  void prepare() const;                                     // builds the kernels for what is bound
  void launch() const;

  // These compile the shader as far as they need, and remember what they found.
  bool canBePart();
  const runtime::TexelReach &reach(const Sizes &sizes); // after follow()
  void findConvolution(const runtime::ConvolutionKernels &kernels, const Sizes &sizes,
                       const std::vector<bool> &isWritten); // likewise; by resource
  const std::optional<runtime::Convolution> &foundConvolution() const { return search_.found; }

  // Makes a pass that has no shader run this layer, whose images are named by their resources.
  void convolve(const runtime::Convolution &layer);

private:
  struct Setting {
    const Uniform *uniform;
    const VariableInfo *variable;
    bool readsClock;
  };

  std::optional<runtime::PlannedLaunch> plannedLaunch(const Sizes &sizes,
                                                      const std::vector<bool> &isWritten) const;
  void findUnits();
  void findSettings();
  const VariableInfo *findVariable(const std::string &name) const;
  void set(const Setting &setting, const Sizes &sizes, const Clock &clock) const;
  void bindUnit(const Unit &unit, const Memory &memory) const;

  const Graph &graph_;
  const Pass &pass_;
  std::optional<Program> program_;
  std::vector<std::pair<std::string, std::string>> macros_;
  std::vector<Unit> units_;
  std::vector<Setting> settings_;
  std::array<uint32_t, 3> groups_ = {};
  Draw draw_;
  // The uniforms that follow the clock or a parameter. Merging assumes nothing about them, so that
  // a moved slider never changes the kernels.
  std::vector<std::string> adjustable_;
  std::optional<bool> canBePart_;
  runtime::TexelReach reach_;
  std::vector<Memory> copied_; // the two sides of a copy
  runtime::Convolution::Search search_;
  std::optional<runtime::Convolution> layer_;
  std::vector<Image> layerImages_;
};

} // namespace glslcl::effect
