// Decides which passes a frame needs, and which memory each resource gets.
#pragma once

#include "effect/sizes.h"

namespace glslcl::effect {

// Memory for the executor to allocate.
struct Slot {
  bool operator==(const Slot &) const = default;

  MemoryInfo shape;
  unsigned copies = 1; // frames take turns, so that earlier ones can still be read
  Index owner = kNone; // kNone if resources that are never needed together share it
};

// Where a resource lives. At most one of `slot`, `input` and `output` says so; an input that has a
// slot too is copied there. A resource with none of them is not needed.
struct Placement {
  Index slot = kNone, input = kNone, output = kNone;
  bool isWritten = false;
  bool isStartedByAStep = false; // rather than at the start of the frame
  bool isFilled = false; // by its first pass, so what it starts a frame with does not matter
};

struct Step {
  Index pass;
  bool fills = false;        // it writes every texel of its images, and reads none of them
  std::vector<Index> starts; // what it is the first to use in a frame, and some pass writes
};

struct Schedule {
  std::vector<Step> steps;
  std::vector<Placement> placements; // for each resource
  std::vector<Slot> slots;
};

// The passes that run and whose work is needed, in order. `uses` must name only resources that
// stand for themselves.
std::vector<Index> neededPasses(const Graph &graph, const Sizes &sizes,
                                const std::vector<Uses> &uses);

Schedule placeResources(const Graph &graph, const Sizes &sizes, const Request &request,
                        const std::vector<Uses> &uses, std::vector<Step> steps);

} // namespace glslcl::effect
