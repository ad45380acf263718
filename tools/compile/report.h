// Prints what the compiles of one command say, in the order of their inputs.
#pragma once

#include <glslcl/glslcl.hpp>

#include <mutex>

namespace glslcl::driver {

struct Outcome {
  bool succeeded = false;
  std::vector<Diagnostic> diagnostics;
  std::string passes;                 // for stderr
  std::vector<std::string> forStdout; // which jobs share, so that they cannot write it themselves
};

// A message about the command, rather than about a source.
Diagnostic driverMessage(Severity severity, const std::string &message);

class Report {
public:
  explicit Report(bool asJson) : asJson_(asJson) {}

  // Jobs count from 0. Any thread may call this, once for each job.
  void add(size_t job, Outcome outcome);
  void say(const Diagnostic &diagnostic); // while no job runs
  // Prints the tally or the JSON, and returns the exit status.
  int finish() const;

private:
  void print(const Outcome &outcome);

  const bool asJson_;
  std::mutex mutex_;
  std::map<size_t, Outcome> early_; // of jobs that finished before an earlier one
  size_t next_ = 0;
  std::vector<Diagnostic> kept_; // for the JSON
  unsigned warnings_ = 0, errors_ = 0;
  bool failed_ = false;
};

} // namespace glslcl::driver
