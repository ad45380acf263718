// Looks inside a run: --check, --stats, --time, --pixel, --save-passes and --time-passes.
#pragma once

#include "run/flags.h"

#include <chrono>
#include <utility>

namespace glslcl::run {

class Stopwatch {
public:
  // The milliseconds since the previous lap.
  double lap() {
    const Clock::time_point now = Clock::now();
    return std::chrono::duration<double, std::milli>(now - std::exchange(start_, now)).count();
  }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

class Inspector {
public:
  explicit Inspector(const Flags &flags) : flags_(flags) {}

  bool watchesPasses() const { return flags_.timesPasses || !flags_.passFolder.empty(); }
  void start(const effect::Executor &executor);
  void afterPass(const effect::PassEvent &event);
  // After the last frame has been written. Throws if --check found anything.
  void finish(const effect::Executor &executor, const effect::Clock &last, uint64_t frames);

private:
  void print(const std::string &text) const; // to stdout, unless that carries frames
  void save(const effect::PassEvent &event) const;
  void printPixels(const effect::Executor &executor) const;
  void printTimes(const effect::Executor &executor, const effect::Clock &clock); // runs more frames

  const Flags &flags_;
  std::optional<Context> context_;
  effect::Graph graph_;
  std::map<effect::Index, uint64_t> runs_;                            // by pass
  std::optional<std::map<effect::Index, std::vector<double>>> times_; // only while timing
  Stopwatch stopwatch_;
};

} // namespace glslcl::run
