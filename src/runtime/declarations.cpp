// Describes a program's uniforms and resources in the public types.
#include "runtime/declarations.h"

#include "runtime/access.h"

#include <llvm/ADT/STLExtras.h>

#include <cstring>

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

template <class T>
double scalarAt(const uint8_t *bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<double>(value);
}

double halfAt(const uint8_t *bytes) { return ir::decodeHalf(bytes[0] | bytes[1] << 8); }

std::vector<double> initialValueOf(const VariableInfo &uniform,
                                   const std::vector<uint8_t> &parameters) {
  // In the order of ScalarType.
  constexpr std::array kReaders = {scalarAt<uint32_t>, scalarAt<int32_t>, scalarAt<uint32_t>,
                                   scalarAt<float>,    scalarAt<double>,  scalarAt<uint8_t>,
                                   scalarAt<uint16_t>, scalarAt<int64_t>, scalarAt<uint64_t>,
                                   scalarAt<int8_t>,   scalarAt<int16_t>, halfAt};
  std::vector<double> values(size_t{uniform.count} * uniform.columns * uniform.rows);
  const auto scalar = static_cast<size_t>(uniform.scalar);
  for (size_t index = 0; index < values.size(); ++index)
    values[index] = kReaders[scalar](&parameters[offsetOfScalar(uniform, index)]);
  return values;
}

} // namespace

uint32_t runtime::offsetOfScalar(const VariableInfo &variable, size_t index) {
  size_t row = index % variable.rows, column = index / variable.rows % variable.columns;
  if (variable.rowMajor && variable.columns > 1)
    std::swap(row, column);
  return variable.offset +
         index / (size_t{variable.rows} * variable.columns) * variable.arrayStride +
         column * variable.matrixStride +
         row * ir::bytesOf(static_cast<ir::Scalar>(variable.scalar));
}

unsigned Declarations::add(const opencl::Member &uniform) {
  const auto [entry, isNew] = uniformIndices.try_emplace(uniform.name, uniforms.size());
  if (isNew)
    uniforms.push_back(variableInfo(uniform));
  VariableInfo &info = uniforms[entry->second];
  info.count = std::max(info.count, uniform.count);
  info.location = std::max(info.location, uniform.location);
  return entry->second;
}

// Stages share a resource of the same name, and the counters of the same binding.
unsigned Declarations::add(const opencl::Resource &resource) {
  ResourceInfo fresh = resourceInfo(resource);
  const bool isCounters = fresh.kind == ResourceInfo::Kind::Counters;
  const auto found = llvm::find_if(resources, [&](const ResourceInfo &known) {
    return known.kind == fresh.kind &&
           (isCounters ? known.binding == fresh.binding : known.name == fresh.name);
  });
  const unsigned index = found - resources.begin();
  if (found == resources.end()) {
    resourceIndices[fresh.name].push_back(index);
    resources.push_back(fresh);
  }
  ResourceInfo &info = resources[index];
  info.used |= resource.used;
  info.reads |= resource.reads;
  info.writes |= resource.writes;
  info.minimumSize = std::max(info.minimumSize, resource.minimumSize);
  info.binding = std::max(info.binding, resource.binding);
  if (!isCounters)
    return index;
  for (VariableInfo &counter : fresh.members) {
    resourceIndices[counter.name].push_back(index);
    if (llvm::none_of(info.members,
                      [&](const VariableInfo &old) { return old.name == counter.name; }))
      info.members.push_back(std::move(counter));
  }
  return index;
}

compiler::Translation runtime::translateOrThrow(const std::vector<Source> &sources,
                                                const CompileOptions &options,
                                                const compiler::ProbeOptions &probes) {
  if (sources.empty())
    misuse("a program needs at least one source");
  compiler::Translation translation = compiler::translate(sources, options, probes);
  if (!translation.stages.empty())
    return translation;
  CompileOptions alone = options;
  alone.output = Output::Diagnostics;
  const bool eachIsValid = llvm::all_of(
      sources, [&](const Source &source) { return compile({source}, alone).succeeded; });
  const std::string messages = CompileResult{.diagnostics = translation.diagnostics}.messages();
  throw Error(eachIsValid ? Error::Kind::Link : Error::Kind::Compile,
              llvm::StringRef(messages).rtrim().str(), translation.diagnostics);
}

ProgramInfo reflect(const std::vector<Source> &sources, const CompileOptions &options) {
  compiler::Translation translation = translateOrThrow(sources, options);
  const opencl::Interface &first = translation.stages.front().interface;
  ProgramInfo info = {.isCompute = first.stage == ir::Stage::Compute,
                      .hasVertexShader = first.stage == ir::Stage::Vertex,
                      .localSize = first.localSize,
                      .warnings = std::move(translation.diagnostics)};
  Declarations declarations;
  for (const compiler::LinkedStage &stage : translation.stages) {
    for (const opencl::Member &uniform : stage.interface.uniforms)
      if (declarations.add(uniform) == info.initialValues.size())
        info.initialValues.push_back(
            initialValueOf(variableInfo(uniform), stage.interface.parameters));
    for (const opencl::Resource &resource : stage.interface.resources)
      if (resource.kind != opencl::ResourceKind::Depth &&
          resource.kind != opencl::ResourceKind::Vertices)
        declarations.add(resource);
  }
  info.uniforms = std::move(declarations.uniforms);
  info.resources = std::move(declarations.resources);
  return info;
}

// A member of a block that has an instance name is listed as "Block.member".
const VariableInfo *findMember(const ResourceInfo &block, std::string_view name) {
  const auto bare = [&](llvm::StringRef full) {
    llvm::StringRef rest = full;
    return rest.consume_front(block.name) && rest.consume_front(".") ? rest : full;
  };
  const auto found = llvm::find_if(
      block.members, [&](const VariableInfo &member) { return bare(member.name) == bare(name); });
  return found == block.members.end() ? nullptr : &*found;
}

} // namespace glslcl
