// Lists the values that are worth compiling into a kernel, and decides when one changes too often.
#include "runtime/specializer.h"

#include "opencl/interface/draw.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace glslcl::runtime {

using opencl::BufferDescriptor, opencl::ImageDescriptor, opencl::LaunchDescriptor,
    opencl::SamplerDescriptor;
using opencl::ByteRange, opencl::BlockCopy, opencl::BlockCopies, opencl::Plane, opencl::SizeRatio,
    opencl::Specialization;
using opencl::Interface, opencl::Member, opencl::Resource, opencl::ResourceKind;

namespace {

// A launch with fewer invocations than this does not repay a separate build for each size.
constexpr uint64_t kLargeLaunch = 128 * 128;
// The most values of one field for which kernels are built.
constexpr size_t kMaxValues = 3;
// Several values are remembered because a program may alternate between a few images.
constexpr size_t kRecentValues = 4;
// A smaller number may equal an image's size by chance.
constexpr uint32_t kLeastSide = 32;
constexpr uint32_t kMostMemberBytes = 1024;

constexpr uint32_t kFiltersAndWraps = offsetof(SamplerDescriptor, compare); // bytes

// Within the rounding of a few float operations.
bool isNear(double value, double exact) {
  return std::abs(value - exact) <= 3e-7 * std::abs(exact);
}

} // namespace

uint32_t LaunchState::word(uint32_t offset) const {
  uint32_t value = 0;
  std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

bool LaunchState::keeps(const SizeRatio &ratio) const {
  const double side = word(ratio.side), exact = ratio.factor * std::pow(side, ratio.power);
  const uint32_t bits = word(ratio.word);
  return side > 0 && (ratio.isFloat ? isNear(std::bit_cast<float>(bits), exact) : bits == exact);
}

bool LaunchState::keeps(const Specialization &promises) const {
  return promises.coversViewport == coversViewport && promises.usesDrawState == usesDrawState &&
         (promises.aliasClasses.empty() || promises.aliasClasses == aliasClasses) &&
         llvm::all_of(promises.words,
                      [&](auto &entry) { return word(entry.first) == entry.second; }) &&
         llvm::all_of(promises.ratios, [&](const SizeRatio &ratio) { return keeps(ratio); });
}

Specializer::Specializer(const Interface &interface, const BlockCopies &copies) {
  fields_ = {{Field::Size, offsetof(LaunchDescriptor, extent), 8},
             {Field::Size, offsetof(LaunchDescriptor, extent) + 8, 4}};
  if (interface.stage == ir::Stage::Fragment) {
    fields_.push_back({Field::Setting, offsetof(LaunchDescriptor, depthCompare), 4});
    fields_.push_back({Field::Setting,
                       uint32_t(interface.draw + offsetof(opencl::DrawDescriptor, state)),
                       offsetof(opencl::DrawState, constant)});
  }
  for (const Member &uniform : interface.uniforms)
    addMember(uniform, {0, uint32_t(interface.parameters.size())});
  for (auto [resource, copy] : llvm::zip(interface.resources, copies.ofResource))
    if (resource.used)
      addResource(resource, copy);
}

void Specializer::addMember(const Member &member, const BlockCopy &copy) {
  const uint32_t lines = member.rowMajor ? member.rows : member.columns;
  const uint32_t line = (member.rowMajor ? member.columns : member.rows) * bytesOf(member.scalar);
  const uint64_t bytes = uint64_t{member.count - 1} * member.arrayStride +
                         uint64_t{lines - 1} * member.matrixStride + line;
  if ((bytes | member.offset) % 4 == 0 && bytes <= kMostMemberBytes &&
      member.offset + bytes <= copy.bytes)
    fields_.push_back({Field::Uniform, copy.offset + member.offset, uint32_t(bytes),
                       copy.offset ? copy.flag() : 0, member.scalar == ir::Scalar::Float});
}

void Specializer::addResource(const Resource &resource, const BlockCopy &copy) {
  const auto add = [&](Field::Kind kind, uint32_t offset, uint32_t bytes) {
    fields_.push_back({kind, resource.descriptor + offset, bytes});
  };
  switch (resource.kind) {
  case ResourceKind::Sampler:
    add(Field::Setting, sizeof(ImageDescriptor), kFiltersAndWraps);
    add(Field::IfZero, sizeof(ImageDescriptor) + offsetof(SamplerDescriptor, border), 16);
    return addImage(resource.descriptor);
  case ResourceKind::SamplerState:
    return add(Field::Setting, 0, kFiltersAndWraps);
  case ResourceKind::Output:
  case ResourceKind::Depth:
    add(Field::IfZero, offsetof(ImageDescriptor, width), 8); // width and height are 0 if unbound
    [[fallthrough]];
  case ResourceKind::Image:
  case ResourceKind::Texture:
    return addImage(resource.descriptor);
  case ResourceKind::Attribute:
    return add(Field::Setting, offsetof(opencl::AttributeDescriptor, components), 4);
  case ResourceKind::Vertices:
    break;
  default:
    add(Field::IfZero, offsetof(BufferDescriptor, offset), 4);
    add(Field::Size, offsetof(BufferDescriptor, size), 4);
  }
  if (resource.kind == ResourceKind::UniformBlock)
    for (const Member &member : resource.members)
      addMember(member, copy);
  for (uint32_t at = 0; resource.kind == ResourceKind::Vertices && at + sizeof(Plane) <= copy.bytes;
       at += sizeof(Plane))
    fields_.push_back({Field::Plane, copy.offset + at, sizeof(Plane), copy.flag(), true});
}

void Specializer::addImage(uint32_t descriptor) {
  const auto add = [&](Field::Kind kind, uint32_t offset, uint32_t bytes) {
    fields_.push_back({kind, descriptor + offset, bytes});
  };
  add(Field::Setting, offsetof(ImageDescriptor, format), 4);
  add(Field::Setting, offsetof(ImageDescriptor, levels), 4);
  add(Field::IfZero, offsetof(ImageDescriptor, offset), 8);
  add(Field::Size, offsetof(ImageDescriptor, width), 16);    // with height, depth and samples
  add(Field::Size, offsetof(ImageDescriptor, rowPitch), 16); // with the slice pitch
  sides_.push_back(descriptor + offsetof(ImageDescriptor, width));
  sides_.push_back(descriptor + offsetof(ImageDescriptor, height));
}

void Specializer::expect(Outlook outlook, uint32_t offset) {
  for (Field &field : fields_)
    if (field.kind == Field::Uniform && field.offset == offset)
      (outlook == Outlook::Varying ? field.isVarying : field.isSteady) = true;
}

bool Specializer::isLarge() const {
  return 1.0 * state_.word(0) * state_.word(4) * state_.word(8) >= kLargeLaunch;
}

// Whether a value seems to be an image's size or its reciprocal, which a shader uses to find its
// texels. A plane counts if it changes by 1 across the viewport, as texture coordinates do. The
// tolerance allows for the small offset that some shaders add.
bool Specializer::holdsSize(const Field &field) const {
  for (size_t i = 0; i < field.value.size(); ++i) {
    const double value =
        field.isFloat ? double{std::bit_cast<float>(field.value[i])} : field.value[i];
    if (field.kind == Field::Plane && i < 2 && field.value[1 - i] == 0 &&
        std::abs(std::abs(value) * state_.word(4 * i) - 1) < 0.01)
      return true;
    const auto matches = [&](uint32_t side) {
      return side >= kLeastSide && (value == side || isNear(value, 1.0 / side) ||
                                    isNear(std::bit_cast<float>(field.value[i]), 1.0 / side));
    };
    if (matches(state_.word(0)) || matches(state_.word(4)) ||
        llvm::any_of(sides_, [&](uint32_t side) { return matches(state_.word(side)); }))
      return true;
  }
  return false;
}

// Lists every way in which a size, or a uniform that holds one, is a multiple of an image's side.
void Specializer::findRatios() {
  constexpr size_t kMostSides = 32;
  const auto relate = [&](uint32_t word, bool isFloat) {
    for (const uint32_t side : llvm::ArrayRef<uint32_t>(sides_).take_front(kMostSides))
      for (const int power : {1, -1})
        for (const double factor : {1.0, 2.0, 3.0, 4.0, 0.5, 0.25, -1.0, -2.0})
          if (SizeRatio ratio{word, side, factor, power, isFloat}; state_.keeps(ratio))
            ratios_.push_back(ratio);
  };
  for (const uint32_t side : sides_)
    relate(side, false);
  for (const Field &field : fields_)
    for (uint32_t at = 0; field.followsSize && !field.isVarying && at < field.bytes; at += 4)
      relate(field.offset + at, field.isFloat);
}

void Specializer::update(Field &field, Moment now) const {
  Words value(field.bytes / 4);
  std::memcpy(value.data(), &state_.bytes[field.offset], field.bytes);
  if ((field.flag && !state_.word(field.flag)) ||
      (field.kind == Field::IfZero && !llvm::all_of(value, std::logical_not())))
    value.clear();
  if (!field.recent.empty() && value == field.value)
    return;
  field.hasChanged = !field.recent.empty();
  field.value = value;
  const auto seen = llvm::find_if(field.recent, [&](auto &entry) { return entry.first == value; });
  if (seen != field.recent.end())
    std::rotate(seen, seen + 1, field.recent.end());
  else
    field.recent.emplace_back(std::move(value), now);
  if (field.recent.size() > kRecentValues)
    field.recent.erase(field.recent.begin());
}

void Specializer::observe(const LaunchState &state, Moment now) {
  state_ = state;
  for (Field &field : fields_)
    update(field, now);
  if (isLarge() && !std::exchange(sawLarge_, true)) {
    for (Field &field : fields_)
      field.followsSize = field.kind >= Field::Uniform && holdsSize(field);
    findRatios();
  }
  std::erase_if(ratios_, [&](const SizeRatio &ratio) { return !state_.keeps(ratio); });
  // In a series of photos, some sizes may change while others happen not to. Once any size changes,
  // all count as varying, so that one more kernel serves the whole series.
  sizesVary_ = llvm::any_of(
      fields_, [](auto &field) { return field.kind == Field::Size && field.hasChanged; });
}

bool Specializer::mayBuildFor(const Field &field) {
  return !field.isVarying && !field.value.empty() &&
         (field.built.size() < kMaxValues || llvm::is_contained(field.built, field.value));
}

bool Specializer::isEssential(const Field &field) const {
  if (!mayBuildFor(field))
    return false;
  if (field.kind == Field::Size)
    return isLarge() && !sizesVary_;
  if (field.kind == Field::IfZero || field.isSteady)
    return !field.hasChanged;
  return field.kind == Field::Setting || (field.followsSize && !field.hasChanged && !sizesVary_);
}

void Specializer::promise(const Field &field, Specialization &promises) {
  if (field.flag)
    promises.words[field.flag] = 1;
  for (size_t word = 0; word < field.value.size(); ++word)
    promises.words[field.offset + 4 * word] = field.value[word];
}

Specialization Specializer::essential() const {
  Specialization promises{.coversViewport = state_.coversViewport,
                          .usesDrawState = state_.usesDrawState};
  if (builtAliases_.size() < kMaxValues || llvm::is_contained(builtAliases_, state_.aliasClasses))
    promises.aliasClasses = state_.aliasClasses;
  for (const Field &field : fields_)
    if (isEssential(field))
      promise(field, promises);
  if (!sizesVary_)
    return promises;
  // For each word, promise only the first ratio to an image's side that has always held.
  for (const SizeRatio &ratio : ratios_)
    if (promises.ratios.empty() || promises.ratios.back().word != ratio.word)
      promises.ratios.push_back(ratio);
  for (const Field &field : fields_) {
    if (!field.followsSize || field.isVarying || field.value.empty())
      continue;
    if (field.flag)
      promises.words[field.flag] = 1;
    for (size_t word = 0; word < field.value.size(); ++word)
      if (llvm::all_of(field.recent,
                       [&](auto &old) {
                         return !old.first.empty() && old.first[word] == field.value[word];
                       }) &&
          field.kind == Field::Plane)
        promises.words[field.offset + 4 * word] = field.value[word];
  }
  return promises;
}

Specialization Specializer::steady(Moment since, bool onlyUnchanged,
                                   llvm::function_ref<bool(ByteRange)> matters) const {
  Specialization promises = essential();
  for (const Field &field : fields_)
    if (mayBuildFor(field) && field.recent.back().second <= since &&
        !(onlyUnchanged && field.hasChanged) && matters({field.offset, field.offset + field.bytes}))
      promise(field, promises);
  std::erase_if(promises.ratios,
                [&](const SizeRatio &ratio) { return promises.words.contains(ratio.word); });
  return promises;
}

void Specializer::noteBuilt(const Specialization &promises) {
  if (!llvm::is_contained(builtAliases_, promises.aliasClasses))
    builtAliases_.push_back(promises.aliasClasses);
  for (Field &field : fields_)
    if (promises.words.contains(field.offset) && !llvm::is_contained(field.built, field.value))
      field.built.push_back(field.value);
}

} // namespace glslcl::runtime
