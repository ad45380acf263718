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
using opencl::ByteRange, opencl::Mirror, opencl::Mirrors, opencl::Plane, opencl::SizeRatio,
    opencl::Specialization;
using opencl::Interface, opencl::Member, opencl::Resource, opencl::ResourceKind;

namespace {

// A launch with fewer invocations than this does not repay a separate build for each size.
constexpr uint64_t kLargeLaunch = 128 * 128;
// The most values of one fact for which kernels are built.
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

Specializer::Specializer(const Interface &interface, const Mirrors &mirrors) {
  facts_ = {{Fact::Size, offsetof(LaunchDescriptor, extent), 8},
            {Fact::Size, offsetof(LaunchDescriptor, extent) + 8, 4}};
  if (interface.stage == ir::Stage::Fragment) {
    facts_.push_back({Fact::Setting, offsetof(LaunchDescriptor, depthCompare), 4});
    facts_.push_back({Fact::Setting,
                      uint32_t(interface.draw + offsetof(opencl::DrawDescriptor, state)),
                      offsetof(opencl::DrawState, constant)});
  }
  for (const Member &uniform : interface.uniforms)
    addMember(uniform, {0, uint32_t(interface.parameters.size())});
  for (auto [resource, mirror] : llvm::zip(interface.resources, mirrors.ofResource))
    if (resource.used)
      addResource(resource, mirror);
}

void Specializer::addMember(const Member &member, const Mirror &mirror) {
  const uint32_t lines = member.rowMajor ? member.rows : member.columns;
  const uint32_t line = (member.rowMajor ? member.columns : member.rows) * bytesOf(member.scalar);
  const uint64_t bytes = uint64_t{member.count - 1} * member.arrayStride +
                         uint64_t{lines - 1} * member.matrixStride + line;
  if ((bytes | member.offset) % 4 == 0 && bytes <= kMostMemberBytes &&
      member.offset + bytes <= mirror.bytes)
    facts_.push_back({Fact::Uniform, mirror.offset + member.offset, uint32_t(bytes),
                      mirror.offset ? mirror.flag() : 0, member.scalar == ir::Scalar::Float});
}

void Specializer::addResource(const Resource &resource, const Mirror &mirror) {
  const auto add = [&](Fact::Kind kind, uint32_t offset, uint32_t bytes) {
    facts_.push_back({kind, resource.descriptor + offset, bytes});
  };
  switch (resource.kind) {
  case ResourceKind::Sampler:
    add(Fact::Setting, sizeof(ImageDescriptor), kFiltersAndWraps);
    add(Fact::IfZero, sizeof(ImageDescriptor) + offsetof(SamplerDescriptor, border), 16);
    return addImage(resource.descriptor);
  case ResourceKind::SamplerState:
    return add(Fact::Setting, 0, kFiltersAndWraps);
  case ResourceKind::Output:
  case ResourceKind::Depth:
    add(Fact::IfZero, offsetof(ImageDescriptor, width), 8); // width and height are 0 if unbound
    [[fallthrough]];
  case ResourceKind::Image:
  case ResourceKind::Texture:
    return addImage(resource.descriptor);
  case ResourceKind::Attribute:
    return add(Fact::Setting, offsetof(opencl::AttributeDescriptor, components), 4);
  case ResourceKind::Vertices:
    break;
  default:
    add(Fact::IfZero, offsetof(BufferDescriptor, offset), 4);
    add(Fact::Size, offsetof(BufferDescriptor, size), 4);
  }
  if (resource.kind == ResourceKind::UniformBlock)
    for (const Member &member : resource.members)
      addMember(member, mirror);
  for (uint32_t at = 0;
       resource.kind == ResourceKind::Vertices && at + sizeof(Plane) <= mirror.bytes;
       at += sizeof(Plane))
    facts_.push_back({Fact::Plane, mirror.offset + at, sizeof(Plane), mirror.flag(), true});
}

void Specializer::addImage(uint32_t descriptor) {
  const auto add = [&](Fact::Kind kind, uint32_t offset, uint32_t bytes) {
    facts_.push_back({kind, descriptor + offset, bytes});
  };
  add(Fact::Setting, offsetof(ImageDescriptor, format), 4);
  add(Fact::Setting, offsetof(ImageDescriptor, levels), 4);
  add(Fact::IfZero, offsetof(ImageDescriptor, offset), 8);
  add(Fact::Size, offsetof(ImageDescriptor, width), 16);    // with height, depth and samples
  add(Fact::Size, offsetof(ImageDescriptor, rowPitch), 16); // with the slice pitch
  sides_.push_back(descriptor + offsetof(ImageDescriptor, width));
  sides_.push_back(descriptor + offsetof(ImageDescriptor, height));
}

void Specializer::markVarying(uint32_t offset) {
  for (Fact &fact : facts_)
    fact.isVarying |= fact.kind == Fact::Uniform && fact.offset == offset;
}

bool Specializer::isLarge() const {
  return 1.0 * state_.word(0) * state_.word(4) * state_.word(8) >= kLargeLaunch;
}

// Whether a value seems to be an image's size or its reciprocal, which a shader uses to find its
// texels. A plane counts if it changes by 1 across the viewport, as texture coordinates do. The
// tolerance allows for the small offset that some shaders add.
bool Specializer::holdsSize(const Fact &fact) const {
  for (size_t i = 0; i < fact.value.size(); ++i) {
    const double value = fact.isFloat ? double{std::bit_cast<float>(fact.value[i])} : fact.value[i];
    if (fact.kind == Fact::Plane && i < 2 && fact.value[1 - i] == 0 &&
        std::abs(std::abs(value) * state_.word(4 * i) - 1) < 0.01)
      return true;
    const auto matches = [&](uint32_t side) {
      return side >= kLeastSide && (value == side || isNear(value, 1.0 / side) ||
                                    isNear(std::bit_cast<float>(fact.value[i]), 1.0 / side));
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
  for (const Fact &fact : facts_)
    for (uint32_t at = 0; fact.followsSize && !fact.isVarying && at < fact.bytes; at += 4)
      relate(fact.offset + at, fact.isFloat);
}

void Specializer::update(Fact &fact, Moment now) const {
  Words value(fact.bytes / 4);
  std::memcpy(value.data(), &state_.bytes[fact.offset], fact.bytes);
  if ((fact.flag && !state_.word(fact.flag)) ||
      (fact.kind == Fact::IfZero && !llvm::all_of(value, std::logical_not())))
    value.clear();
  if (!fact.recent.empty() && value == fact.value)
    return;
  fact.hasChanged = !fact.recent.empty();
  fact.value = value;
  const auto seen = llvm::find_if(fact.recent, [&](auto &entry) { return entry.first == value; });
  if (seen != fact.recent.end())
    std::rotate(seen, seen + 1, fact.recent.end());
  else
    fact.recent.emplace_back(std::move(value), now);
  if (fact.recent.size() > kRecentValues)
    fact.recent.erase(fact.recent.begin());
}

void Specializer::observe(const LaunchState &state, Moment now) {
  state_ = state;
  for (Fact &fact : facts_)
    update(fact, now);
  if (isLarge() && !std::exchange(sawLarge_, true)) {
    for (Fact &fact : facts_)
      fact.followsSize = fact.kind >= Fact::Uniform && holdsSize(fact);
    findRatios();
  }
  std::erase_if(ratios_, [&](const SizeRatio &ratio) { return !state_.keeps(ratio); });
  // In a series of photos, some sizes may change while others happen not to. Once any size changes,
  // all count as varying, so that one more kernel serves the whole series.
  sizesVary_ =
      llvm::any_of(facts_, [](auto &fact) { return fact.kind == Fact::Size && fact.hasChanged; });
}

bool Specializer::mayBuildFor(const Fact &fact) {
  return !fact.isVarying && !fact.value.empty() &&
         (fact.built.size() < kMaxValues || llvm::is_contained(fact.built, fact.value));
}

bool Specializer::isEssential(const Fact &fact) const {
  if (!mayBuildFor(fact))
    return false;
  if (fact.kind == Fact::Size)
    return isLarge() && !sizesVary_;
  if (fact.kind == Fact::IfZero)
    return !fact.hasChanged;
  return fact.kind == Fact::Setting || (fact.followsSize && !fact.hasChanged && !sizesVary_);
}

void Specializer::promise(const Fact &fact, Specialization &promises) {
  if (fact.flag)
    promises.words[fact.flag] = 1;
  for (size_t word = 0; word < fact.value.size(); ++word)
    promises.words[fact.offset + 4 * word] = fact.value[word];
}

Specialization Specializer::essential() const {
  Specialization promises{.coversViewport = state_.coversViewport,
                          .usesDrawState = state_.usesDrawState};
  if (builtAliases_.size() < kMaxValues || llvm::is_contained(builtAliases_, state_.aliasClasses))
    promises.aliasClasses = state_.aliasClasses;
  for (const Fact &fact : facts_)
    if (isEssential(fact))
      promise(fact, promises);
  if (!sizesVary_)
    return promises;
  // For each word, promise only the first ratio to an image's side that has always held.
  for (const SizeRatio &ratio : ratios_)
    if (promises.ratios.empty() || promises.ratios.back().word != ratio.word)
      promises.ratios.push_back(ratio);
  for (const Fact &fact : facts_) {
    if (!fact.followsSize || fact.isVarying || fact.value.empty())
      continue;
    if (fact.flag)
      promises.words[fact.flag] = 1;
    for (size_t word = 0; word < fact.value.size(); ++word)
      if (llvm::all_of(fact.recent,
                       [&](auto &old) {
                         return !old.first.empty() && old.first[word] == fact.value[word];
                       }) &&
          fact.kind == Fact::Plane)
        promises.words[fact.offset + 4 * word] = fact.value[word];
  }
  return promises;
}

Specialization Specializer::steady(Moment since, bool onlyUnchanged,
                                   llvm::function_ref<bool(ByteRange)> matters) const {
  Specialization promises = essential();
  for (const Fact &fact : facts_)
    if (mayBuildFor(fact) && fact.recent.back().second <= since &&
        !(onlyUnchanged && fact.hasChanged) && matters({fact.offset, fact.offset + fact.bytes}))
      promise(fact, promises);
  std::erase_if(promises.ratios,
                [&](const SizeRatio &ratio) { return promises.words.contains(ratio.word); });
  return promises;
}

void Specializer::noteBuilt(const Specialization &promises) {
  if (!llvm::is_contained(builtAliases_, promises.aliasClasses))
    builtAliases_.push_back(promises.aliasClasses);
  for (Fact &fact : facts_)
    if (promises.words.contains(fact.offset) && !llvm::is_contained(fact.built, fact.value))
      fact.built.push_back(fact.value);
}

} // namespace glslcl::runtime
