// What a run tells on stderr. Only a terminal gets the line that shows how far it has come.
#pragma once

#include "run/flags.h"

#include <chrono>

namespace glslcl::run {

class Terminal {
public:
  explicit Terminal(bool isQuiet);

  void report(const Diagnostic &diagnostic);
  void showBuilds(size_t built, size_t all);
  void show(const render::Progress &progress); // a bar, with the rate and the time left
  void finish(const render::Outcome &outcome); // says what set the pace
  void erase();

private:
  using Clock = std::chrono::steady_clock;

  const bool isQuiet_, hasLine_;
  Clock::time_point start_ = Clock::now(), printed_ = start_;
  std::optional<std::pair<double, double>> first_; // the seconds and the fraction of the first line
};

} // namespace glslcl::run
