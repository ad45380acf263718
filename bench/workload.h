// Workload lists: their lines as tasks with seeded inputs, and the check of their outputs.
#pragma once

#include "measure.h"
#include "words.h"

#include <map>

namespace glslcl::bench {

using reference::Shape;

// The size that the lists are written for.
constexpr Shape kListedSize = {7680, 4320};

struct Workload {
  std::string name, path; // of the shader
  std::vector<std::string> arguments;
};

// Scales each line to `size`, and keeps those whose name has one of `filters`, if any, in it.
std::vector<Workload> readWorkloads(const std::string &list, Shape size,
                                    const std::vector<std::string> &filters);

// Makes the inputs that the lists name, each once.
class Inputs {
public:
  explicit Inputs(Shape size) : size_(size) {}
  reference::Task taskOf(const Workload &workload);

private:
  Bytes generate(const std::string &name) const;
  const Bytes &get(const std::string &name);

  Shape size_;
  std::map<std::string, Bytes> made_;
};

// Everything that a program writes, as a reference gave it.
class Expectation {
public:
  Expectation(const reference::Task &task, const Program &program, reference::Execution &reference);
  // Empty if `execution` is within the tolerance, else what differs.
  std::string mismatch(reference::Execution &execution) const;

private:
  struct Output {
    std::string name;
    std::function<Bytes(reference::Execution &)> read;
    Bytes expected;
    bool isFloat;
    int codes; // by how much a byte may differ
  };
  std::vector<Output> outputs_;
  double outliers_ = 0; // the share of values that may differ by more
};

// The fewest bytes that a launch moves: each input read once and each output written once.
double trafficOf(const reference::Task &task, const Program &program);
// Atomics and fragment shaders would flatter the filter geomean, so they are left out of it.
bool isFilter(const reference::Task &task);

} // namespace glslcl::bench
