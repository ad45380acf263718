// The device memory behind a schedule's resources.
#pragma once

#include "effect/schedule.h"

namespace glslcl::effect {

Memory allocate(const Context &context, const MemoryInfo &shape);
void copyMemory(const Memory &from, const Memory &to);

class SlotMemory {
public:
  SlotMemory(Context context, const Graph &graph);

  // Keeps the memory, and so the earlier frames, of every slot that is still the same.
  void follow(const Schedule &schedule);
  void restart();

  // Turns the frames over, and starts the resources that no step starts.
  void beginFrame();
  void start(Index resource); // gives it the contents that it begins a frame with

  const Memory &memory(Index resource, unsigned age = 0) const;
  void written(Index resource);
  void needMipmaps(Index resource, unsigned age);
  void prepareMipmaps(Index resource, unsigned age); // builds their kernels, on any thread
  uint64_t bytes() const;

  std::vector<std::optional<Memory>> inputs, targets; // the host's

private:
  struct Copy {
    Memory memory;
    bool hasMipmaps = false, isZero = true;
  };
  struct Allocation {
    Slot slot;
    std::vector<Copy> copies; // the current frame's first
    bool isStarted = false;
  };
  Copy *copyOf(Index resource, unsigned age = 0); // null if it lives in the host's memory

  Context context_;
  const Graph &graph_;
  std::vector<Placement> placements_;
  std::vector<Allocation> allocations_;
};

} // namespace glslcl::effect
