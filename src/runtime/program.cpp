// Compiles programs and describes what they need.
#include "runtime/program.h"

namespace glslcl {

using namespace runtime;

namespace {

ImageType imageTypeOf(const ir::ImageShape &shape) {
  using enum ImageType;
  if (shape.multisample)
    return shape.arrayed ? D2MultisampleArray : D2Multisample;
  static constexpr ImageType kByDim[][2] = {{D1, D1Array}, {D2, D2Array},     {D3},
                                            {Rect},        {Cube, CubeArray}, {Buffer}};
  return kByDim[static_cast<size_t>(shape.dim)][shape.arrayed];
}

VariableInfo variableInfo(const opencl::Member &member) {
  VariableInfo info = {.name = member.name,
                       .type = member.type,
                       .scalar = static_cast<ScalarType>(member.scalar),
                       .columns = member.columns,
                       .rows = member.rows,
                       .count = member.count,
                       .isArray = member.isArray,
                       .rowMajor = member.rowMajor,
                       .offset = member.offset,
                       .arrayStride = member.arrayStride,
                       .matrixStride = member.matrixStride,
                       .location = member.location};
  for (const opencl::Member::OuterArray &array : member.outerArrays)
    info.outerArrays.push_back({array.count, array.stride});
  return info;
}

ResourceInfo resourceInfo(const opencl::Resource &resource) {
  static_assert(static_cast<int>(opencl::ResourceKind::Output) ==
                static_cast<int>(ResourceInfo::Kind::Output));
  ResourceInfo info = {.kind = resource.kind == opencl::ResourceKind::Attribute
                                   ? ResourceInfo::Kind::Attribute
                                   : static_cast<ResourceInfo::Kind>(resource.kind),
                       .name = resource.name,
                       .type = resource.type,
                       .binding = resource.binding,
                       .set = resource.set,
                       .imageType = imageTypeOf(resource.shape),
                       .isShadow = resource.shape.shadow,
                       .scalar = static_cast<ScalarType>(resource.scalar)};
  if (resource.format)
    info.format = Access::format(*resource.format);
  for (const opencl::Member &member : resource.members)
    info.members.push_back(variableInfo(member));
  return info;
}

// Stages share a resource of the same name, and the counters of the same binding.
unsigned findOrAddResource(ProgramImpl &program, ResourceInfo fresh) {
  const bool isCounters = fresh.kind == ResourceInfo::Kind::Counters;
  const auto found = llvm::find_if(program.resources, [&](const ResourceInfo &known) {
    return known.kind == fresh.kind &&
           (isCounters ? known.binding == fresh.binding : known.name == fresh.name);
  });
  const unsigned index = found - program.resources.begin();
  if (found == program.resources.end()) {
    program.resourceIndices[fresh.name].push_back(index);
    program.resources.push_back(fresh);
    program.slots.emplace_back();
  }
  if (!isCounters)
    return index;
  std::vector<VariableInfo> &counters = program.resources[index].members;
  for (VariableInfo &counter : fresh.members) {
    program.resourceIndices[counter.name].push_back(index);
    if (llvm::none_of(counters, [&](const VariableInfo &old) { return old.name == counter.name; }))
      counters.push_back(std::move(counter));
  }
  return index;
}

void reflectResource(ProgramImpl &program, const ResourceUse &use) {
  const opencl::Resource &resource = use.resource();
  const unsigned index = findOrAddResource(program, resourceInfo(resource));
  program.slots[index].uses.push_back(use);
  ResourceInfo &info = program.resources[index];
  info.used |= resource.used;
  info.reads |= resource.reads;
  info.writes |= resource.writes;
  info.minimumSize = std::max(info.minimumSize, resource.minimumSize);
  info.binding = std::max(info.binding, resource.binding);
}

opencl::KernelOptions kernelOptions(const ContextImpl &context, const ProgramOptions &options) {
  const Settings &settings = context.settings;
  constexpr Target kByDeviceKind[] = {Target::Gpu, Target::Cpu, Target::Portable};
  const Target target = settings.target.value_or(
      options.target.value_or(kByDeviceKind[static_cast<size_t>(context.device.info.kind)]));
  return {.optimize = options.optimize,
          .target = static_cast<opencl::Target>(target),
          .vectorWidth = context.device.vectorWidth,
          .verify = settings.verify || options.compile.verify,
          .lanes = settings.lanes[0] ? settings.lanes : options.lanes,
          .group = settings.group[0] ? settings.group : options.group};
}

[[noreturn]] void reportFailure(const std::vector<Source> &sources, CompileOptions options,
                                const std::vector<Diagnostic> &diagnostics) {
  options.output = Output::Diagnostics;
  const bool eachIsValid = llvm::all_of(
      sources, [&](const Source &source) { return compile({source}, options).succeeded; });
  throw Error(eachIsValid ? Error::Kind::Link : Error::Kind::Compile,
              llvm::StringRef(CompileResult{.diagnostics = diagnostics}.messages()).rtrim().str(),
              diagnostics);
}

} // namespace

void ProgramImpl::reflect(StageRunner &stage) {
  for (const opencl::Member &member : stage.interface().uniforms) {
    const auto [entry, isNew] = uniformIndices.try_emplace(member.name, uniforms.size());
    if (isNew) {
      uniforms.push_back(variableInfo(member));
      uniformUses.emplace_back();
    }
    VariableInfo &info = uniforms[entry->second];
    info.count = std::max(info.count, member.count);
    info.location = std::max(info.location, member.location);
    uniformUses[entry->second].push_back({&stage, &member});
  }
  for (unsigned index = 0; index < stage.interface().resources.size(); ++index) {
    const ResourceUse use = {&stage, index};
    if (use.resource().kind == opencl::ResourceKind::Depth)
      depthUses.push_back(use);
    else if (use.resource().kind == opencl::ResourceKind::Vertices)
      vertexUses.push_back(use);
    else
      reflectResource(*this, use);
  }
}

Program Context::createProgram(const std::vector<Source> &sources,
                               const ProgramOptions &options) const {
  ContextImpl &context = Access::impl(*this);
  if (sources.empty())
    misuse("a program needs at least one source");
  CompileOptions compileOptions = options.compile;
  compileOptions.verify |= context.settings.verify;
  compiler::Translation translation = compiler::translate(sources, compileOptions);
  if (translation.stages.empty())
    reportFailure(sources, compileOptions, translation.diagnostics);

  auto program = std::make_shared<ProgramImpl>();
  program->context = impl_;
  program->warnings = std::move(translation.diagnostics);
  for (compiler::LinkedStage &stage : translation.stages)
    program->reflect(
        program->stages.emplace_back(context, std::move(stage), kernelOptions(context, options)));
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
