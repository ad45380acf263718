// The verdicts of a run, and JUnit's XML for them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace glslcl::shader_test {

struct Verdict {
  std::string path;
  enum Kind : uint8_t { Passed, Failed, Skipped } kind = Passed;
  std::string reason; // whole lines
  double seconds = 0;
};

size_t countOf(const std::vector<Verdict> &verdicts, Verdict::Kind kind);
std::string junitReport(const std::vector<Verdict> &verdicts);

} // namespace glslcl::shader_test
