// Splits a job into tasks, each of which is one run of frames with its own output.
#pragma once

#include "render/sinks.h"

namespace glslcl::render {

struct Task {
  std::string name; // of its input, if there are many tasks
  std::function<TimelinePtr()> open;
  std::vector<Destination> outputs;
  bool isPicture = false; // so it is cheap to open ahead
  double weight = 1;      // in the job's progress
  // A frame of a sequence goes on from the task before it, at this time.
  std::optional<effect::Clock> clock;
};

// Every input is protected and every output checked first. `effectText` is all that the effects
// read.
std::vector<Task> tasksOf(const Host &host, const Graph &graph, OverwriteGuard &guard,
                          const std::string &effectText);
Task taskOf(const Host &host, const wiring::Wiring &wiring, OverwriteGuard &guard);

} // namespace glslcl::render
