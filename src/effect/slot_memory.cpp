// Allocates, fills and rotates what the passes work on.
#include "effect/slot_memory.h"

#include "effect/errors.h"

#include <algorithm>

namespace glslcl::effect {

Memory allocate(const Context &context, const MemoryInfo &shape) {
  if (shape.image)
    return context.createImage(*shape.image);
  return context.createBuffer(shape.bufferBytes);
}

void copyMemory(const Memory &from, const Memory &to) {
  if (from.index() != to.index())
    refuse("cannot copy between an image and a buffer");
  std::visit([&]<class T>(const T &target) { target.copyFrom(std::get<T>(from)); }, to);
}

SlotMemory::SlotMemory(Context context, const Graph &graph)
    : inputs(graph.inputs.size()), targets(graph.outputs.size()), context_(std::move(context)),
      graph_(graph) {}

void SlotMemory::follow(const Schedule &schedule) {
  placements_ = schedule.placements;
  std::vector<Allocation> old = std::exchange(allocations_, {});
  for (const Slot &slot : schedule.slots) {
    const auto same = std::ranges::find(old, slot, &Allocation::slot);
    allocations_.push_back(same == old.end() ? Allocation{slot} : std::move(*same));
    if (same != old.end())
      old.erase(same);
  }
  old.clear(); // before the new ones are made
  for (Index resource = 0; resource < placements_.size(); ++resource) {
    if (placements_[resource].slot == kNone)
      continue;
    Allocation &allocation = allocations_[placements_[resource].slot];
    about(graph_.resources[resource].name, [&] {
      while (allocation.copies.size() < allocation.slot.copies)
        allocation.copies.push_back({allocate(context_, allocation.slot.shape)});
      // Kernels are prepared before the first frame, and depend on where the vertices lie.
      const Buffer *buffer = std::get_if<Buffer>(&allocation.copies.front().memory);
      if (const auto &contents = graph_.resources[resource].contents;
          buffer && contents && !allocation.isStarted)
        buffer->upload(*contents);
    });
  }
}

void SlotMemory::restart() {
  allocations_.clear();
  placements_.clear();
}

void SlotMemory::beginFrame() {
  for (Allocation &allocation : allocations_) {
    const Index owner = allocation.slot.owner;
    if (owner == kNone)
      continue;
    std::vector<Copy> &copies = allocation.copies;
    std::rotate(copies.begin(), copies.end() - 1, copies.end());
    const Placement &placement = placements_[owner];
    const bool lasts =
        placement.isWritten ? graph_.resources[owner].isPersistent : placement.input == kNone;
    if (!std::exchange(allocation.isStarted, true) || !lasts) {
      if (!placement.isStartedByAStep)
        start(owner);
    } else if (copies.size() > 1) {
      copyMemory(copies[1].memory, copies[0].memory);
      written(owner);
    }
  }
  for (Index resource = 0; resource < placements_.size(); ++resource)
    if (placements_[resource].output != kNone && !placements_[resource].isStartedByAStep)
      start(resource);
}

void SlotMemory::start(Index index) {
  const Resource &resource = graph_.resources[index];
  const Memory &target = memory(index);
  const Copy *copy = copyOf(index);
  if (placements_[index].isFilled)
    return;
  if (const Index input = placements_[index].input; input != kNone)
    copyMemory(inputs[input].value(), target);
  else if (resource.contents)
    about(resource.name, [&] {
      std::visit([&](const auto &memory) { memory.upload(*resource.contents); }, target);
    });
  else if (!resource.clear || (copy && copy->isZero && *resource.clear == std::array<double, 4>{}))
    return;
  else if (const Image *image = std::get_if<Image>(&target))
    image->fill(*resource.clear);
  else
    std::get<Buffer>(target).clear();
  written(index);
}

SlotMemory::Copy *SlotMemory::copyOf(Index resource, unsigned age) {
  const Index slot = placements_[resource].slot;
  return slot == kNone ? nullptr : &allocations_[slot].copies[age];
}

const Memory &SlotMemory::memory(Index resource, unsigned age) const {
  const Placement &placement = placements_[resource];
  if (placement.slot != kNone)
    return allocations_[placement.slot].copies[age].memory;
  return (placement.input != kNone ? inputs[placement.input] : targets[placement.output]).value();
}

void SlotMemory::written(Index resource) {
  if (Copy *copy = copyOf(resource))
    copy->hasMipmaps = copy->isZero = false;
}

void SlotMemory::needMipmaps(Index resource, unsigned age) {
  if (Copy *copy = copyOf(resource, age); copy && !std::exchange(copy->hasMipmaps, true))
    std::get<Image>(copy->memory).generateMipmaps();
}

// The levels are made again when they are needed, since the image is not yet written.
void SlotMemory::prepareMipmaps(Index resource, unsigned age) {
  if (const Copy *copy = copyOf(resource, age); copy && !copy->hasMipmaps)
    std::get<Image>(copy->memory).generateMipmaps();
}

uint64_t SlotMemory::bytes() const {
  uint64_t total = 0;
  for (const Allocation &allocation : allocations_)
    total += allocation.copies.size() * allocation.slot.shape.bytes();
  return total;
}

} // namespace glslcl::effect
