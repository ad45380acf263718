// Lines on a terminal that tell how far a run has come. Elsewhere they stay silent.
#pragma once

#include "run/job.h"

#include <chrono>

namespace glslcl::run {

bool showsProgress(const Job &job);
void eraseProgress(); // before another message
void showBuilds(size_t built, size_t all);

// A bar with the rate and the time left.
class ProgressLine {
public:
  ProgressLine(const Job &job, std::string noun); // "frame"
  ProgressLine(const ProgressLine &) = delete;
  ~ProgressLine();

  void count(double fraction); // one more is done; the fraction is 0 if the end is unknown

private:
  using Clock = std::chrono::steady_clock;
  void print(const char *end);

  bool isShown_;
  std::string noun_;
  uint64_t done_ = 0;
  double fraction_ = 0;
  Clock::time_point start_ = Clock::now(), printed_;
};

} // namespace glslcl::run
