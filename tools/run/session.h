// What every kind of run has in common: the device, the clock, warnings and the closing reports.
#pragma once

#include "run/inspect.h"

namespace glslcl::run {

void warn(const Job &job, const std::string &message); // obeys -w and -Werror
void printWarnings(const Job &job, const effect::Graph &graph,
                   const std::vector<Diagnostic> &compilers);

class Session {
public:
  explicit Session(const Job &job);
  Session(const Session &) = delete;

  const Context &context() const { return context_; }
  // Compiles the graph, and prints its warnings and the device's name.
  effect::Executor start(effect::Graph graph);
  // Once the inputs are set: names the stand-ins in use, and says if no pass of the author's runs.
  void explain(const effect::Executor &executor, const std::vector<bool> &isGiven) const;
  effect::Clock clockAt(uint64_t frame) const; // from --frames and --fps
  // After the last frame has been written: what the shaders printed, --check, --stats, --time,
  // --pixel and --time-passes. Throws if --check found anything.
  void finish(const effect::Executor &executor, uint64_t frames);

private:
  const Job &job_;
  Context context_;
  Inspector inspector_;
  bool hasStarted_ = false;
  Stopwatch stopwatch_;
};

} // namespace glslcl::run
