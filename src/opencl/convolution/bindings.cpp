#include "opencl/convolution/bindings.h"

#include "opencl/interface/stages.h"

#include <bit>

namespace glslcl::opencl::conv {

using ir::Op;
using ir::Scalar;

namespace {

template <class T>
T structAt(const Words &words, uint32_t offset) {
  std::array<uint32_t, sizeof(T) / 4> copy = {};
  for (uint32_t index = 0; index < copy.size(); ++index)
    if (const auto found = words.find(offset + 4 * index); found != words.end())
      copy[index] = found->second;
  return std::bit_cast<T>(copy);
}

Id scalarAt(const Words &words, uint32_t offset, Scalar scalar, Terms &terms) {
  const auto word = words.find(offset);
  if (word == words.end() || (scalar != Scalar::Bool && ir::bytesOf(scalar) != 4))
    return kUnknown;
  return terms.number(scalar, scalar == Scalar::Bool ? word->second != 0 : word->second);
}

} // namespace

Bindings::Bindings(const KnownStage &stage) : interface(*stage.interface), stage_(stage) {
  const Words &words = stage.parameters;
  const auto launch = structAt<LaunchDescriptor>(words, 0);
  for (unsigned axis = 0; axis < 2; ++axis)
    spans[axis].count = extent[axis] = int(launch.extent[axis]);
  for (const Resource &resource : interface.resources) {
    Image &image = images.emplace_back(Image{images.size(), resource.name});
    samplers.emplace_back();
    if (resource.kind == ResourceKind::Sampler)
      samplers.back() =
          structAt<SamplerDescriptor>(words, resource.descriptor + sizeof(ImageDescriptor));
    else if (resource.kind != ResourceKind::Image && resource.kind != ResourceKind::Output)
      continue;
    const auto descriptor = structAt<ImageDescriptor>(words, resource.descriptor);
    const ir::Format *format = &ir::allFormats()[descriptor.format];
    image.size = {int(descriptor.width), int(descriptor.height)};
    if (resource.shape == ir::ImageShape() && resource.scalar == Scalar::Float &&
        descriptor.width > 0 && isSupported(*format) &&
        (!resource.format || resource.format == format))
      image.format = format;
  }
}

Leaves Bindings::valueOf(const ir::Global &global, const ir::ShaderInfo &shader,
                         Terms &terms) const {
  if (global.space != ir::Space::Input)
    return global.space == ir::Space::Uniform ? uniform(global, terms) : block(global, terms);
  if (ir::subgroupInputOf(global))
    return {};
  if (shader.stage != ir::Stage::Vertex)
    return shader.stage == ir::Stage::Fragment ? fragmentInput(global, shader, terms)
                                               : computeInput(global, terms);
  Leaves leaves;
  if (const auto found = attributes.find(global.name.str());
      found != attributes.end() && global.valueType()->isScalarOrVector() &&
      global.valueType()->scalar() == Scalar::Float)
    for (const float value : found->second)
      leaves.push_back(terms.real(value));
  return leaves;
}

Id Bindings::pixel(unsigned axis, Terms &terms) const {
  return terms.tabulate(Scalar::Uint, 1U << (kGroupX + axis), [&](const Position &at) {
    return spans[axis].first + spans[axis].step * at[kGroupX + axis];
  });
}

Leaves Bindings::computeInput(const ir::Global &input, Terms &terms) const {
  const auto word = [&](unsigned value) { return terms.number(Scalar::Uint, value); };
  const auto along = [&](unsigned axis, unsigned local, unsigned group) {
    return terms.tabulate(Scalar::Uint, 1U << (kLocalX + axis) | 1U << (kGroupX + axis),
                          [&](const Position &at) {
                            return local * at[kLocalX + axis] + group * at[kGroupX + axis];
                          });
  };
  const unsigned width = terms.extents()[kLocalX], height = terms.extents()[kLocalY];
  switch (ir::computeInputOf(input)) {
  case ir::ComputeInput::GlobalId:
    return {along(0, 1, width), along(1, 1, height), word(0)};
  case ir::ComputeInput::LocalId:
    return {along(0, 1, 0), along(1, 1, 0), word(0)};
  case ir::ComputeInput::GroupId:
    return {along(0, 0, 1), along(1, 0, 1), word(0)};
  case ir::ComputeInput::GroupCount:
    return {word(extent[0] / width), word(extent[1] / height), word(1)};
  case ir::ComputeInput::LocalIndex:
    break;
  }
  return {terms.apply(Op::Add, Scalar::Uint, {along(0, 1, 0), along(1, width, 0)})};
}

Leaves Bindings::fragmentInput(const ir::Global &input, const ir::ShaderInfo &shader,
                               Terms &terms) const {
  const auto along = [&](unsigned axis, double start, double slope) {
    const Id position = pixel(axis, terms);
    return terms.tabulate(Scalar::Float, terms.axesOf(position), [&](const Position &at) {
      return std::bit_cast<uint32_t>(float(start + slope * (terms.valueAt(position, at) + 0.5)));
    });
  };
  const double shift = shader.pixelCenterInteger ? -0.5 : 0;
  if (ir::fragmentInputOf(input) == ir::FragmentInput::FragCoord)
    return {along(0, shift, 1),
            shader.originUpperLeft ? along(1, extent[1] + shift, -1) : along(1, shift, 1)};
  Leaves leaves;
  if (input.decorations.location < 0)
    return leaves;
  for (const ir::InterfaceLeaf &leaf : ir::interfaceLeaves(input))
    for (unsigned index = 0; index < leaf.type->count(); ++index) {
      const auto found = varyings.find(4 * leaf.location + leaf.component + index);
      if (found == varyings.end() || isFlat(leaf)) {
        leaves.push_back(kUnknown);
        continue;
      }
      const auto [axis, from, to] = found->second;
      leaves.push_back(along(axis, from, (to - from) / extent[axis]));
    }
  return leaves;
}

Leaves Bindings::uniform(const ir::Global &global, Terms &terms) const {
  const Placement &placement = interface.placementOf(global);
  const ir::Type *type = global.valueType()->withoutArrays();
  Leaves leaves;
  for (unsigned index = 0; index < global.valueType()->leafCount(); ++index)
    if (type->isOpaque())
      leaves.push_back(terms.integer(int(placement.resource + index)));
    else if (type->isBasic())
      leaves.push_back(
          scalarAt(stage_.parameters, 4 * (placement.word + index), type->scalar(), terms));
  return leaves;
}

Leaves Bindings::block(const ir::Global &global, Terms &terms) const {
  const unsigned resource = interface.placementOf(global).resource;
  const auto words = stage_.blocks.find(resource);
  Leaves leaves;
  if (words == stage_.blocks.end())
    return leaves;
  for (const Member &member : interface.resources[resource].members)
    for (unsigned index = 0; index < member.count * member.columns * member.rows; ++index) {
      const unsigned row = index % member.rows, column = index / member.rows % member.columns;
      const uint32_t offset =
          member.offset + index / member.rows / member.columns * member.arrayStride +
          (member.rowMajor && member.columns > 1 ? row * member.matrixStride + 4 * column
                                                 : column * member.matrixStride + 4 * row);
      leaves.push_back(scalarAt(words->second, offset, member.scalar, terms));
    }
  return leaves;
}

} // namespace glslcl::opencl::conv
