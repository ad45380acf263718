// Timing, seeded data and files for the benchmarks.
#pragma once

#include "task.h"

#include <functional>

namespace glslcl::bench {

using reference::Bytes;

struct Contender {
  std::function<void()> launch; // may only queue the work
  std::function<void()> finish = [] {};
};

double millisecondsOf(const std::function<void()> &work);

// Each contender's median milliseconds a launch, by the host's clock. After a warm-up they take
// turns at seven batches (three, if those take seconds), so that all meet the same noise.
std::vector<double> race(const std::vector<Contender> &contenders);

// Bytes read plus bytes written a millisecond, by the best of several ways to copy so many bytes.
double copyBandwidth(const Context &context, size_t bytes);

Bytes noise(size_t bytes, uint64_t seed);
std::string readText(const std::string &path);

// An empty folder that is removed with all it holds.
class ScratchFolder {
public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder();
  std::string operator/(const std::string &name) const { return path_ + "/" + name; }

private:
  std::string path_;
};

} // namespace glslcl::bench
