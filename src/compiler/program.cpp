// Keeps linked stages as text, and makes kernels from them.
#include "compiler/front.h"

#include "glsl/ir/limits.h"
#include "glsl/ir/system_values.h"
#include "glsl/ir/text/text.h"

namespace glslcl::compiler {
namespace {

std::unique_ptr<ir::Module> freshModule(const LinkedStage &stage) {
  ir::ParseResult parsed = ir::parse(stage.ir);
  if (!parsed.module)
    throw ir::LimitError(parsed.error); // printed text can only be too large or too deep
  return std::move(parsed.module);
}

bool writesDistances(const ir::Module &module) {
  return llvm::any_of(module.globals, [](const ir::Global *global) {
    return global->space == ir::Space::Output &&
           (ir::outputOf(*global) == ir::StageOutput::ClipDistance ||
            ir::outputOf(*global) == ir::StageOutput::CullDistance);
  });
}

} // namespace

Translation translate(const std::vector<Source> &sources, const CompileOptions &options,
                      const ProbeOptions &probeOptions) {
  CompileOptions complete = options;
  complete.output = Output::OpenClC;
  std::vector<LinkedStage> stages;
  CompileResult result = guarded(sources, [&](CompileResult &result) {
    std::vector<FrontStage> front = runFront(sources, complete, result);
    const bool hasDistances = !front.empty() && writesDistances(*front[0].shader->module);
    for (FrontStage &stage : front) {
      stage.drawing.forRuntime = true;
      stage.drawing.hasDistances = hasDistances;
      Probes probes = addProbes(*stage.shader, probeOptions);
      const ir::Module &module = *stage.shader->module;
      stages.push_back(
          {stage.name, ir::print(module), stage.drawing, opencl::describe(module, stage.drawing)});
      stages.back().probes = std::move(probes);
      for (const auto &[global, functions] : stage.shader->subroutineUniforms)
        stages.back().subroutines[global->name.str()].insert(functions.begin(), functions.end());
    }
  });
  if (!result.succeeded)
    stages.clear();
  return {std::move(result.diagnostics), std::move(stages)};
}

opencl::Kernel makeKernel(const LinkedStage &stage, opencl::KernelOptions options) {
  options.drawing = stage.drawing;
  return opencl::generateKernel(*freshModule(stage), options);
}

opencl::Reach findReach(const LinkedStage &stage, opencl::Specialization known) {
  try {
    return opencl::findReach(
        *freshModule(stage),
        {.optimize = true, .drawing = stage.drawing, .known = std::move(known)});
  } catch (const ir::LimitError &) {
    return {}; // makeKernel reports it
  }
}

std::vector<unsigned> findSensitiveResources(const LinkedStage &stage) {
  try {
    return opencl::findSensitiveResources(*freshModule(stage), stage.drawing);
  } catch (const ir::LimitError &) {
    return {};
  }
}

std::vector<unsigned> findFilteredResources(const LinkedStage &stage,
                                            opencl::KernelOptions options) {
  options.drawing = stage.drawing;
  try {
    return opencl::findFilteredResources(*freshModule(stage), options);
  } catch (const ir::LimitError &) {
    return {};
  }
}

std::unique_ptr<ir::Module> moduleForHost(const LinkedStage &stage, opencl::Memories &memories) {
  try {
    std::unique_ptr<ir::Module> module = freshModule(stage);
    memories = opencl::lowerForHost(*module, stage.drawing);
    return module;
  } catch (const ir::LimitError &) {
    return nullptr; // makeKernel reports it
  }
}

} // namespace glslcl::compiler
