// The table of what is worth knowing at compile time, and the rule for giving up on it.
#include "runtime/specializer.h"

#include <cstring>

namespace glslcl::runtime {

using namespace opencl;

namespace {

constexpr uint64_t kLargeLaunch = 250'000; // invocations; smaller ones do not repay a build a size
constexpr size_t kMaxValues = 3;           // of one fact
constexpr size_t kMaxCombinations = 8;     // after these, a fact may not take another value

constexpr uint32_t kFiltersAndWraps = offsetof(SamplerDescriptor, compare); // bytes

bool isLarge(llvm::ArrayRef<uint8_t> parameters) {
  LaunchDescriptor launch;
  std::memcpy(&launch, parameters.data(), sizeof launch);
  return 1.0 * launch.extent[0] * launch.extent[1] * launch.extent[2] >= kLargeLaunch;
}

} // namespace

Specializer::Specializer(const Interface &interface, llvm::ArrayRef<uint32_t> loopBoundWords) {
  facts_ = {{Fact::Aliases}, {Fact::IfLarge, offsetof(LaunchDescriptor, extent), 12}};
  if (interface.stage == ir::Stage::Fragment) {
    facts_.push_back({Fact::Always, offsetof(LaunchDescriptor, depthCompare), 4});
    facts_.push_back({Fact::Always, offsetof(LaunchDescriptor, topology), 4});
    facts_.push_back({Fact::IfLarge, offsetof(LaunchDescriptor, vertexCount), 4});
  }
  for (const uint32_t offset : loopBoundWords)
    facts_.push_back({Fact::Always, offset, 4});
  for (const Resource &resource : interface.resources)
    if (resource.used)
      addResource(resource);
}

void Specializer::addResource(const Resource &resource) {
  const auto add = [&](Fact::When when, uint32_t offset, uint32_t bytes) {
    facts_.push_back({when, resource.descriptor + offset, bytes});
  };
  switch (resource.kind) {
  case ResourceKind::Sampler:
    add(Fact::Always, sizeof(ImageDescriptor), kFiltersAndWraps);
    return addImage(resource.descriptor);
  case ResourceKind::SamplerState:
    return add(Fact::Always, 0, kFiltersAndWraps);
  case ResourceKind::Output:
  case ResourceKind::Depth:
    add(Fact::IfZero, offsetof(ImageDescriptor, width), 8); // and height: it is not bound
    [[fallthrough]];
  case ResourceKind::Image:
  case ResourceKind::Texture:
    return addImage(resource.descriptor);
  case ResourceKind::UniformBlock:
  case ResourceKind::StorageBlock:
  case ResourceKind::Counters:
  case ResourceKind::Vertices:
    add(Fact::IfZero, offsetof(BufferDescriptor, offset), 4);
    return add(Fact::IfLarge, offsetof(BufferDescriptor, size), 4);
  case ResourceKind::Attribute:
    return;
  }
}

void Specializer::addImage(uint32_t descriptor) {
  const auto add = [&](Fact::When when, uint32_t offset, uint32_t bytes) {
    facts_.push_back({when, descriptor + offset, bytes});
  };
  add(Fact::Always, offsetof(ImageDescriptor, format), 4);
  add(Fact::Always, offsetof(ImageDescriptor, levels), 4);
  add(Fact::IfZero, offsetof(ImageDescriptor, offset), 8);
  add(Fact::IfLarge, offsetof(ImageDescriptor, width), 16);    // with height, depth and samples
  add(Fact::IfLarge, offsetof(ImageDescriptor, rowPitch), 16); // with the slice pitch
}

// Returns whether to keep the fact.
bool Specializer::update(Fact &fact, Words value) {
  fact.value = std::move(value);
  if (!llvm::is_contained(fact.seen, fact.value))
    fact.seen.push_back(fact.value);
  const size_t promised = fact.seen.size() - llvm::count(fact.seen, Words());
  return promised <= kMaxValues;
}

bool Specializer::observe(llvm::ArrayRef<uint8_t> parameters,
                          llvm::ArrayRef<unsigned> aliasClasses) {
  const bool large = isLarge(parameters);
  const auto valueOf = [&](const Fact &fact) {
    if (fact.when == Fact::Aliases)
      return Words(aliasClasses.begin(), aliasClasses.end());
    Words value(fact.bytes / 4);
    std::memcpy(value.data(), &parameters[fact.offset], fact.bytes);
    const bool isZero = llvm::all_of(value, std::logical_not());
    return (fact.when == Fact::IfZero && !isZero) || (fact.when == Fact::IfLarge && !large)
               ? Words()
               : value;
  };
  const auto isUnchanged = [&](const Fact &fact) { return fact.value == valueOf(fact); };
  if (!history_.empty() && llvm::all_of(facts_, isUnchanged))
    return false;

  std::erase_if(facts_, [&](Fact &fact) { return !update(fact, valueOf(fact)); });
  known_ = promises();
  if (llvm::is_contained(history_, known_))
    return true;
  // Facts with few values each can still have very many combinations.
  if (history_.size() >= kMaxCombinations) {
    std::erase_if(facts_, [](const Fact &fact) { return fact.seen.size() > 1; });
    known_ = promises();
  }
  history_.push_back(known_);
  return true;
}

Specialization Specializer::promises() const {
  Specialization known;
  for (const Fact &fact : facts_) {
    if (fact.when == Fact::Aliases)
      known.aliasClasses.assign(fact.value.begin(), fact.value.end());
    else
      for (size_t word = 0; word < fact.value.size(); ++word)
        known.words[fact.offset + 4 * word] = fact.value[word];
  }
  return known;
}

} // namespace glslcl::runtime
