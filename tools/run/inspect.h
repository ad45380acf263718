// Looks inside a run: --pixel, --save-passes and --time-passes.
#pragma once

#include "run/job.h"

#include <chrono>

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

// Goes to stdout, unless that carries frames.
void printReport(const Job &job, const std::string &text);

class Inspector {
public:
  Inspector(const Job &job, Context context) : job_(job), context_(std::move(context)) {}

  bool watchesPasses() const { return job_.timesPasses || !job_.passFolder.empty(); }
  void follow(const effect::Graph &graph) { graph_ = &graph; }
  void afterPass(const effect::PassEvent &event);

  void printPixels(const effect::Executor &executor) const;
  void printTimes(const effect::Executor &executor, const effect::Clock &clock); // runs more frames

private:
  void save(const effect::PassEvent &event) const;

  const Job &job_;
  Context context_;
  const effect::Graph *graph_ = nullptr;
  std::map<effect::Index, uint64_t> runs_;                            // by pass
  std::optional<std::map<effect::Index, std::vector<double>>> times_; // only while timing
  Stopwatch stopwatch_;
};

} // namespace glslcl::run
