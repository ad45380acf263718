// The compiler in two halves, for the runtime: sources are translated once, and kernels are made
// from the result whenever the bindings call for another specialisation.
#pragma once

#include "compiler/probes.h"
#include "opencl/pipeline.h"

#include <glslcl/glslcl.hpp>

namespace glslcl::compiler {

// The back end rewrites a module, so a stage is kept as text: every kernel starts from a fresh
// parse, and the text is a complete key for a cache.
struct LinkedStage {
  std::string name; // of its first source
  std::string ir;
  opencl::Drawing drawing;
  opencl::Interface interface;
  // Maps a subroutine uniform's name, and then a function's name, to the value that selects that
  // function.
  std::map<std::string, std::map<std::string, unsigned>> subroutines;
  Probes probes;
};

struct Translation {
  std::vector<Diagnostic> diagnostics;
  // Empty after an error. Otherwise one stage, or a vertex stage and then a fragment stage.
  std::vector<LinkedStage> stages;
};

// Reports every failure as a diagnostic. Only the options that concern the language are used.
Translation translate(const std::vector<Source> &sources, const CompileOptions &options,
                      const ProbeOptions &probes = {});

// May throw ir::LimitError. The stage's own Drawing replaces the one in `options`.
opencl::Kernel makeKernel(const LinkedStage &stage, opencl::KernelOptions options);
// Empty if the stage is beyond the compiler's limits.
opencl::Reach findReach(const LinkedStage &stage, opencl::Specialization known);
std::vector<unsigned> findSensitiveResources(const LinkedStage &stage); // these two likewise
std::vector<unsigned> findFilteredResources(const LinkedStage &stage,
                                            opencl::KernelOptions options);
// For opencl::interpret. Null if the stage is beyond the compiler's limits.
std::unique_ptr<ir::Module> moduleForHost(const LinkedStage &stage, opencl::Memories &memories);

} // namespace glslcl::compiler
