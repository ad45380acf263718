// Matches a pass's bindings and uniforms to what its shader declares, and launches it.
#include "effect/runner.h"

#include "effect/errors.h"
#include "effect/expression.h"
#include "effect/graph.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace glslcl::effect {
namespace {

using ResourceKind = ResourceInfo::Kind;

const ResourceInfo *firstOutputOf(const Program &program) {
  const ResourceInfo *first = nullptr;
  for (const ResourceInfo &info : program.resources())
    if (info.kind == ResourceKind::Output && (!first || info.binding < first->binding))
      first = &info;
  return first;
}

bool wantsMipmaps(const Binding &binding) { return binding.sampler.mipFilter != MipFilter::None; }

// Returns false unless every vertex has floats of its own.
bool readAttribute(runtime::PlannedLaunch &launch, const std::string &name,
                   const std::vector<std::byte> &bytes, const AttributeLayout &layout) {
  const size_t size = sizeof(float) * layout.components;
  if (layout.scalar || layout.divisor || layout.components > 4 ||
      layout.offset + size_t{3} * layout.stride + size > bytes.size())
    return false;
  for (size_t vertex = 0; vertex < 4; ++vertex) {
    std::array<float, 4> &value = launch.vertices[vertex][name] = {0, 0, 0, 1};
    std::memcpy(value.data(), &bytes[layout.offset + vertex * layout.stride], size);
  }
  return true;
}

template <class T>
void setScalars(const Program &program, const std::string &name,
                const std::vector<double> &values) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> scalars;
  scalars.reserve(values.size());
  // The largest 64-bit integers are no doubles, so the upper bound is the double just below.
  const double most =
      sizeof(T) == 8 ? std::nextafter(static_cast<double>(Limits::max()), 0) : Limits::max();
  for (const double value : values)
    scalars.push_back(static_cast<T>(!Limits::is_integer ? value
                                     : std::isnan(value)
                                         ? 0
                                         : std::clamp<double>(value, Limits::min(), most)));
  program.setUniform(name, std::span<const T>(scalars));
}

// In the order of ScalarType. A narrow type takes the 32-bit one of its kind.
constexpr std::array kSetters = {setScalars<float>,    setScalars<int32_t>, setScalars<uint32_t>,
                                 setScalars<float>,    setScalars<double>,  setScalars<uint32_t>,
                                 setScalars<uint32_t>, setScalars<int64_t>, setScalars<uint64_t>,
                                 setScalars<int32_t>,  setScalars<int32_t>, setScalars<float>};
static_assert(kSetters.size() == static_cast<size_t>(ScalarType::Half) + 1);

} // namespace

std::vector<Diagnostic> PassRunner::compile(const Context &context, const ProgramOptions &options) {
  if (pass_.launch == Pass::Copy || (program_ && pass_.macros.empty()))
    return {};
  ProgramOptions complete = options;
  complete.compile = compileOptionsOf(graph_, pass_);
  complete.debug.check &= !pass_.isGlue; // it would only pass on what the author's passes made
  if (program_ && complete.compile.macros == macros_)
    return {};
  const Program &program = program_.emplace(context.createProgram(pass_.sources, complete));
  macros_ = std::move(complete.compile.macros);
  search_ = {};
  findUnits();
  findSettings();
  return program.warnings();
}

void PassRunner::findUnits() {
  const Program &program = program_.value();
  for (const ResourceInfo &info : program.resources())
    if (info.kind == ResourceKind::UniformBlock) // members that nobody sets are zero
      program.bindNothing(info.name);
  units_.clear();
  for (const Binding &binding : pass_.bindings) {
    const ResourceInfo *info =
        binding.name.empty() ? firstOutputOf(program) : program.findResource(binding.name);
    if (!info)
      continue;
    if (info->kind == ResourceKind::SamplerState)
      program.bind(info->name, binding.sampler);
    else if (binding.resource == kNone)
      program.bindNothing(info->name);
    else if (info->used || info->kind == ResourceKind::Output)
      units_.push_back({&binding, info});
  }
}

const VariableInfo *PassRunner::findVariable(const std::string &name) const {
  const Program &program = program_.value();
  const VariableInfo *variable = program.findUniform(name);
  for (const ResourceInfo &block : program.resources())
    if (!variable && block.kind == ResourceKind::UniformBlock &&
        !std::ranges::count(units_, &block, &Unit::info))
      variable = findMember(block, name);
  return variable;
}

void PassRunner::findSettings() {
  settings_.clear();
  adjustable_.clear();
  for (const Uniform &uniform : pass_.uniforms) {
    const VariableInfo *variable = findVariable(uniform.name);
    if (!variable)
      continue;
    bool hasClock = false, hasParameter = false, varies = false, isSteady = true;
    for (const Expression &value : uniform.values)
      for (const Term &term : value.terms) {
        const bool isParameter = term.op == Term::Parameter;
        hasParameter |= isParameter;
        hasClock |=
            isParameter ? graph_.parameters[term.index].follows.has_value() : readsClock(term);
        varies |= isParameter && graph_.parameters[term.index].isVarying;
        isSteady &= !isParameter || graph_.parameters[term.index].isSteady;
      }
    if (hasClock || varies)
      program_.value().markVarying(uniform.name);
    else if (hasParameter && isSteady)
      program_.value().markSteady(uniform.name);
    if (hasClock || hasParameter)
      adjustable_.push_back(uniform.name);
    settings_.push_back({&uniform, variable, hasClock});
  }
}

Uses PassRunner::uses() const {
  Uses uses;
  if (pass_.launch == Pass::Copy)
    uses = {{pass_.bindings[0].resource, pass_.bindings[0].age},
            {pass_.bindings[1].resource, 0, true}};
  if (layer_)
    for (const auto &[resource, writes] : layer_->images())
      uses.push_back({resource, 0, writes});
  for (const auto &[binding, info] : units_)
    uses.push_back({binding->resource, binding->age,
                    info->writes || info->kind == ResourceKind::Output, wantsMipmaps(*binding)});
  if (pass_.depth != kNone)
    uses.push_back({pass_.depth, 0, true});
  if (pass_.indices != kNone)
    uses.push_back({pass_.indices});
  return uses;
}

Uses PassRunner::uses(const Sizes &sizes) const {
  Uses result = uses();
  for (Use &use : result)
    use.resource = sizes.standingFor(use.resource);
  return result;
}

bool PassRunner::canBePart() {
  if (!canBePart_)
    canBePart_ = runtime::canBePart(program_.value());
  return *canBePart_;
}

const runtime::TexelReach &PassRunner::reach(const Sizes &sizes) {
  std::vector<runtime::PlannedImage> images;
  images.reserve(units_.size());
  for (const auto &[binding, info] : units_)
    images.push_back({info->name, sizes.shape(sizes.standingFor(binding->resource)).image.value(),
                      binding->sampler});
  const std::array<uint32_t, 3> extent = sizes.extents(pass_.size);
  runtime::updateReach(reach_, program_.value(), {extent[0], extent[1]}, images, adjustable_);
  return reach_;
}

// Gives nothing unless the pass binds only plain images of this frame, and constant vertices.
std::optional<runtime::PlannedLaunch>
PassRunner::plannedLaunch(const Sizes &sizes, const std::vector<bool> &isWritten) const {
  if (!program_ || pass_.depth != kNone || pass_.indices != kNone || pass_.state != DrawState() ||
      groups_[2] != 1 ||
      (program_->hasVertexShader() &&
       (pass_.topology != Topology::TriangleStrip || pass_.vertices != 4 || pass_.instances != 1)))
    return std::nullopt;
  const std::array<uint32_t, 3> each = program_->localSize();
  runtime::PlannedLaunch launch = {.extent = {groups_[0] * each[0], groups_[1] * each[1]},
                                   .varying = adjustable_};
  for (const auto &[binding, info] : units_) {
    const Index index = sizes.standingFor(binding->resource);
    const Resource &resource = graph_.resources[index];
    if (binding->age > 0 || binding->view || binding->layer || wantsMipmaps(*binding))
      return std::nullopt;
    if (const std::optional<ImageInfo> &image = sizes.shape(index).image) {
      launch.images.push_back({info->name, *image, binding->sampler});
      launch.labels.push_back({index, resource.name});
    } else if (info->kind != ResourceKind::Attribute || !resource.contents || isWritten[index] ||
               sizes.isGiven(index) ||
               !readAttribute(launch, info->name, *resource.contents, binding->attribute)) {
      return std::nullopt;
    }
  }
  return launch;
}

void PassRunner::findConvolution(const runtime::ConvolutionKernels &kernels, const Sizes &sizes,
                                 const std::vector<bool> &isWritten) {
  if (const std::optional<runtime::PlannedLaunch> launch = plannedLaunch(sizes, isWritten))
    runtime::Convolution::find(search_, kernels, program_.value(), *launch);
  else
    search_ = {};
}

void PassRunner::convolve(const runtime::Convolution &layer) {
  if (layer_ != layer) // an equal one has its weights on the device already
    layer_ = layer;
}

void PassRunner::set(const Setting &setting, const Sizes &sizes, const Clock &clock) const {
  const VariableInfo &variable = *setting.variable;
  const size_t each = size_t{variable.columns} * variable.rows;
  std::vector<double> values;
  for (const Expression &value : setting.uniform->values)
    values.push_back(sizes.value(value, clock));
  values.resize(std::clamp<size_t>(values.size() / each, 1, std::max(variable.count, 1U)) * each);
  kSetters[static_cast<size_t>(variable.scalar)](program_.value(), setting.uniform->name, values);
}

void PassRunner::follow(const Sizes &sizes) {
  if (!program_)
    return;
  groups_ = about("the launch's size", [&] { return sizes.extents(pass_.size); });
  draw_ = {groups_[0], groups_[1], pass_.topology, 0, pass_.vertices, pass_.instances};
  draw_.depthCompare = pass_.depthCompare;
  draw_.indexBytes = pass_.indexBytes;
  draw_.state = pass_.state;
  if (pass_.launch == Pass::Invocations)
    for (unsigned axis = 0; axis < 3; ++axis)
      groups_[axis] = (groups_[axis] - 1) / program_->localSize()[axis] + 1;
  for (const Setting &setting : settings_)
    set(setting, sizes, {});
}

void PassRunner::bindUnit(const Unit &unit, const Memory &memory) const {
  const Binding *binding = unit.binding;
  const ResourceInfo *info = unit.info;
  const Program &program = program_.value();
  if (const Buffer *buffer = std::get_if<Buffer>(&memory))
    return info->kind == ResourceKind::Attribute
               ? program.bind(info->name, *buffer, binding->attribute)
               : program.bind(info->name, *buffer);
  Image image = std::get<Image>(memory);
  if (!wantsMipmaps(*binding) && image.info().levels > 1)
    image = image.level(0);
  if (binding->layer)
    image = image.layer(*binding->layer);
  if (binding->view)
    image = about(inQuotes(info->name), [&] { return image.as(*binding->view); });
  program.bind(info->name, image, binding->sampler);
}

void PassRunner::bind(const Sizes &sizes, const SlotMemory &store, const Clock &clock) {
  const auto memoryOf = [&](const Binding &binding) -> const Memory & {
    return store.memory(sizes.standingFor(binding.resource), binding.age);
  };
  if (pass_.launch == Pass::Copy)
    copied_ = {memoryOf(pass_.bindings[0]), memoryOf(pass_.bindings[1])};
  layerImages_.clear();
  if (layer_)
    for (const auto &[resource, writes] : layer_->images())
      layerImages_.push_back(std::get<Image>(store.memory(resource)));
  for (const Unit &unit : units_)
    bindUnit(unit, memoryOf(*unit.binding));
  if (pass_.depth != kNone)
    draw_.depth = std::get<Image>(store.memory(pass_.depth));
  if (pass_.indices != kNone)
    draw_.indices = std::get<Buffer>(store.memory(sizes.standingFor(pass_.indices)));
  for (const Setting &setting : settings_)
    if (setting.readsClock)
      set(setting, sizes, clock);
}

bool PassRunner::drawsOver(Index resource, const Sizes &sizes) const {
  size_t outputs = 0, others = 0;
  for (const auto &[binding, info] : units_)
    if (sizes.standingFor(binding->resource) == resource && binding->age == 0)
      ++(info->kind == ResourceKind::Output && !binding->layer ? outputs : others);
  return outputs > 0 && others == 0 && program_.value().fillsOutputs(draw_);
}

void PassRunner::announce() const {
  if (layer_)
    runtime::Convolution::announce(layerImages_);
  else if (program_ && program_->isCompute())
    program_->announce(groups_[0], groups_[1], groups_[2]);
  else if (program_)
    program_->announce(draw_);
}

void PassRunner::prepare() const {
  if (layer_)
    layer_->prepare(layerImages_);
  else if (program_ && program_->isCompute())
    program_->prepare(groups_[0], groups_[1], groups_[2]);
  else if (program_)
    program_->prepare(draw_);
}

void PassRunner::launch() const {
  if (layer_)
    layer_->launch(layerImages_);
  else if (!program_)
    copyMemory(copied_[0], copied_[1]);
  else if (program_->isCompute())
    program_->dispatch(groups_[0], groups_[1], groups_[2]);
  else
    program_->draw(draw_);
}

std::vector<Diagnostic> verify(const Graph &graph) {
  std::vector<Diagnostic> warnings;
  for (const Pass &pass : upright(graph).passes)
    if (pass.launch != Pass::Copy)
      std::ranges::move(reflect(pass.sources, compileOptionsOf(graph, pass)).warnings,
                        std::back_inserter(warnings));
  return warnings;
}

} // namespace glslcl::effect
