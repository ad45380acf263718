// Lines on a terminal that tell how far a run has come. Elsewhere they stay silent.
#pragma once

#include "run/job.h"

#include <chrono>

namespace glslcl::run {

bool showsProgress(const Job &job);
void showBuilds(size_t built, size_t all);

// Counts the frames.
class ProgressLine {
public:
  explicit ProgressLine(const Job &job);
  ProgressLine(const ProgressLine &) = delete;
  ~ProgressLine();

  void count();

private:
  using Clock = std::chrono::steady_clock;
  void print(const char *end);

  bool isShown_;
  std::string total_;
  uint64_t frames_ = 0;
  Clock::time_point start_ = Clock::now(), printed_;
};

} // namespace glslcl::run
