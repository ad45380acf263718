// Compiles programs and describes what they need.
#include "runtime/program.h"

namespace glslcl {

using namespace runtime;

namespace {

opencl::KernelOptions kernelOptions(const ContextImpl &context, const ProgramOptions &options) {
  const Settings &settings = context.settings;
  opencl::KernelOptions chosen = context.device.kernelOptions;
  chosen.optimize = options.optimize;
  if (const std::optional<Target> target = options.target ? options.target : settings.target)
    chosen.target = static_cast<opencl::Target>(*target);
  chosen.verify = settings.verify || options.compile.verify;
  chosen.lanes = options.lanes[0] ? options.lanes : settings.lanes;
  // Each lane would repeat every check, which makes the driver's build slow.
  if (options.debug.check && !chosen.lanes[0])
    chosen.lanes = {1, 1};
  chosen.group = options.group[0] ? options.group : settings.group;
  chosen.subgroupSize = options.compile.subgroupSize;
  chosen.clearsShared = options.clearsShared;
  chosen.runsOnce = settings.runsOnce && context.device.compilesAtFirstLaunch;
  return chosen;
}

} // namespace

void ProgramImpl::reflect(StageRunner &stage) {
  for (const opencl::Member &member : stage.interface().uniforms) {
    const unsigned index = add(member);
    uniformUses.resize(uniforms.size());
    uniformUses[index].push_back({&stage, &member});
  }
  for (unsigned index = 0; index < stage.interface().resources.size(); ++index) {
    const ResourceUse use = {&stage, index};
    if (use.resource().kind == opencl::ResourceKind::Depth)
      depthUses.push_back(use);
    else if (use.resource().kind == opencl::ResourceKind::Vertices)
      vertexUses.push_back(use);
    else if (use.resource().name == compiler::kProbeBlock)
      writeBuffer({use}, Access::impl(reports.back().buffer()));
    else {
      const unsigned shared = add(use.resource());
      slots.resize(resources.size());
      slots[shared].uses.push_back(use);
    }
  }
}

Program Context::createProgram(const std::vector<Source> &sources,
                               const ProgramOptions &options) const {
  ContextImpl &context = Access::impl(*this);
  CompileOptions compileOptions = options.compile;
  compileOptions.verify |= context.settings.verify;
  compiler::Translation translation =
      translateOrThrow(sources, compileOptions,
                       {options.debug.check, options.debug.printLimit, options.debug.printOnly});

  auto program = std::make_shared<ProgramImpl>();
  program->context = impl_;
  program->warnings = std::move(translation.diagnostics);
  for (compiler::LinkedStage &stage : translation.stages) {
    if (!stage.probes.all.empty())
      program->reports.emplace_back(*this, std::move(stage.probes));
    program->reflect(
        program->stages.emplace_back(context, std::move(stage), kernelOptions(context, options)));
  }
  return Access::wrap<Program>(std::move(program));
}

bool Program::isCompute() const {
  return Access::impl(*this).stages.front().interface().stage == ir::Stage::Compute;
}

bool Program::hasVertexShader() const {
  return Access::impl(*this).stages.front().interface().stage == ir::Stage::Vertex;
}

std::array<unsigned, 3> Program::localSize() const {
  return Access::impl(*this).stages.front().interface().localSize;
}

const std::vector<VariableInfo> &Program::uniforms() const { return Access::impl(*this).uniforms; }
const std::vector<Diagnostic> &Program::warnings() const { return Access::impl(*this).warnings; }

const std::vector<ResourceInfo> &Program::resources() const {
  return Access::impl(*this).resources;
}

const ResourceInfo *Program::findResource(std::string_view name) const {
  const auto &indices = Access::impl(*this).resourceIndices;
  const auto found = indices.find(name);
  return found == indices.end() ? nullptr : &resources()[found->second.front()];
}

const ResourceInfo *Program::findResource(int set, int binding) const {
  const auto found = llvm::find_if(resources(), [&](const ResourceInfo &resource) {
    return resource.kind < ResourceInfo::Kind::Output && resource.binding == binding &&
           std::max(resource.set, 0) == set;
  });
  return found == resources().end() ? nullptr : &*found;
}

std::vector<KernelInfo> Program::lastKernels() const {
  ProgramImpl &program = Access::impl(*this);
  const std::lock_guard lock(program.mutex);
  std::vector<KernelInfo> kernels;
  for (const StageRunner &stage : program.stages)
    if (const opencl::Kernel *kernel = stage.lastKernel())
      kernels.push_back({kernel->source, kernel->remarks});
  return kernels;
}

} // namespace glslcl
