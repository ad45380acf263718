// A resource that lives within one frame takes the memory of any that is no longer needed.
#include "effect/schedule.h"

#include "effect/errors.h"

#include <algorithm>

namespace glslcl::effect {
namespace {

// What all the steps together do with a resource.
struct Life {
  Index firstStep = kNone, lastStep = kNone;
  Index firstCurrentStep = kNone; // that uses this frame's contents
  bool isFilled = false;
  unsigned age = 0;
  bool isWritten = false, wantsMipmaps = false, isOutput = false;
};

Index resourceOfOutput(const Sizes &sizes, const Output &output) {
  const Index resource = sizes.standingFor(output.resource);
  if (resource == kNone)
    refuse("the pass that writes the output " + inQuotes(output.name) + " is skipped");
  return resource;
}

std::vector<Life> livesOf(const Graph &graph, const Sizes &sizes, const std::vector<Uses> &uses,
                          const std::vector<Step> &steps) {
  std::vector<Life> lives(graph.resources.size());
  for (Index step = 0; step < steps.size(); ++step)
    for (const Use &use : uses[steps[step].pass]) {
      Life &life = lives[use.resource];
      if (use.age == 0 && life.firstCurrentStep >= step) {
        life.isFilled = steps[step].fills && use.writes && life.firstCurrentStep == kNone;
        life.firstCurrentStep = step;
      }
      life.firstStep = std::min(life.firstStep, step);
      life.lastStep = step;
      life.age = std::max(life.age, use.age);
      life.isWritten |= use.writes;
      life.wantsMipmaps |= use.wantsMipmaps;
    }
  for (const Output &output : graph.outputs)
    lives[resourceOfOutput(sizes, output)].isOutput = true;
  return lives;
}

// Lets passes work directly on the host's memory where the executor needs nothing more of it.
void placeWithHost(const Graph &graph, const Sizes &sizes, const Request &request,
                   const std::vector<Life> &lives, std::vector<Placement> &placements) {
  for (Index input = 0; input < graph.inputs.size(); ++input)
    if (request.inputs[input])
      placements[graph.inputs[input].resource].input = input;
  for (Index output = 0; output < graph.outputs.size(); ++output) {
    const Index resource = resourceOfOutput(sizes, graph.outputs[output]);
    const Life &life = lives[resource];
    if (request.hasTarget[output] && !sizes.isGiven(resource) && life.isWritten && life.age == 0 &&
        !life.wantsMipmaps && !graph.resources[resource].isPersistent)
      placements[resource].output = output;
  }
}

bool servesAsGiven(const Input &input, const MemoryInfo &shape, const Life &life) {
  const bool lacksMipmaps = life.wantsMipmaps && shape.image &&
                            (shape.image->levels == 1 || life.isWritten) &&
                            shape.image->fullLevels() > 1;
  return life.age == 0 && !lacksMipmaps && (input.isScratch || !life.isWritten);
}

} // namespace

std::vector<Index> neededPasses(const Graph &graph, const Sizes &sizes,
                                const std::vector<Uses> &uses) {
  std::vector<bool> isWanted(graph.resources.size()), isNeeded(graph.passes.size());
  for (const Output &output : graph.outputs)
    isWanted[resourceOfOutput(sizes, output)] = true;
  // An earlier pass may read what a later one wrote in the frame before, so one sweep may not do.
  for (bool changed = true; std::exchange(changed, false);)
    for (Index pass = graph.passes.size(); pass-- > 0;) {
      const auto writesWanted = [&](const Use &use) {
        return use.writes && isWanted[use.resource];
      };
      if (isNeeded[pass] || !sizes.runs(pass) ||
          !(graph.passes[pass].isRequired || std::ranges::any_of(uses[pass], writesWanted)))
        continue;
      isNeeded[pass] = changed = true;
      for (const Use &use : uses[pass])
        isWanted[use.resource] = true;
    }
  std::vector<Index> passes;
  for (Index pass = 0; pass < graph.passes.size(); ++pass)
    if (isNeeded[pass])
      passes.push_back(pass);
  return passes;
}

Schedule placeResources(const Graph &graph, const Sizes &sizes, const Request &request,
                        const std::vector<Uses> &uses, std::vector<Step> steps) {
  const std::vector<Life> lives = livesOf(graph, sizes, uses, steps);
  Schedule schedule = {std::move(steps), std::vector<Placement>(lives.size())};
  placeWithHost(graph, sizes, request, lives, schedule.placements);

  const auto slotFor = [&](Index resource) {
    Slot slot = {sizes.shape(resource), lives[resource].age + 1};
    if (slot.shape.image)
      slot.shape.image->levels = lives[resource].wantsMipmaps ? slot.shape.image->fullLevels() : 1;
    return slot;
  };
  for (Index index = 0; index < lives.size(); ++index) {
    const Life &life = lives[index];
    const Resource &resource = graph.resources[index];
    Placement &placement = schedule.placements[index];
    placement.isWritten = life.isWritten;
    placement.isFilled = life.isFilled;
    placement.isStartedByAStep = life.isWritten && life.firstCurrentStep != kNone &&
                                 !resource.isPersistent && placement.input == kNone;
    if (placement.isStartedByAStep)
      schedule.steps[life.firstCurrentStep].starts.push_back(index);
    if ((life.firstStep == kNone && !life.isOutput) || placement.output != kNone ||
        (placement.input != kNone &&
         servesAsGiven(graph.inputs[placement.input], sizes.shape(index), life)))
      continue;
    if (placement.isStartedByAStep && life.age == 0 && !life.isOutput)
      continue; // it shares a slot
    placement.slot = schedule.slots.size();
    schedule.slots.emplace_back(slotFor(index)).owner = index;
  }

  std::vector<Index> busyUntil(schedule.slots.size(), kNone); // for each slot, a step
  for (Index step = 0; step < schedule.steps.size(); ++step)
    for (const Index resource : schedule.steps[step].starts) {
      if (lives[resource].age > 0 || lives[resource].isOutput)
        continue;
      const Slot wanted = slotFor(resource);
      Index slot = 0;
      while (slot < busyUntil.size() && !(busyUntil[slot] < step && schedule.slots[slot] == wanted))
        ++slot;
      if (slot == busyUntil.size()) {
        schedule.slots.push_back(wanted);
        busyUntil.emplace_back();
      }
      busyUntil[slot] = lives[resource].lastStep;
      schedule.placements[resource].slot = slot;
    }
  return schedule;
}

} // namespace glslcl::effect
