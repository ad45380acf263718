// Compiles on many threads at once give what one thread gives. scripts/sanitize runs it under TSan.
#include "shaders.h"

#include <glslcl/glslcl.hpp>

#include <gtest/gtest.h>

#include <future>

namespace glslcl::test {
namespace {

std::string compileEverything() {
  const std::vector<Source> programs[] = {{{"a.comp", kCompute}},
                                          {{"a.vert", kVertex}, {"a.frag", kFragment}},
                                          {{"bad.frag", "void main() { sine(1.0); }"}}};
  std::string all;
  for (const std::vector<Source> &sources : programs)
    for (Target target : {Target::Portable, Target::Gpu, Target::Cpu}) {
      CompileResult result =
          compile(sources, {.optimize = target != Target::Portable, .target = target});
      EXPECT_EQ(result.succeeded, sources[0].name != "bad.frag") << result.messages();
      all += result.output + result.reflection + result.messages();
    }
  return all;
}

TEST(Threads, ParallelCompilesAgree) {
  // The threads go first, so that they also race for whatever is set up on first use.
  std::future<std::string> results[4];
  for (auto &result : results)
    result = std::async(std::launch::async, compileEverything);
  for (auto &result : results)
    result.wait();
  std::string alone = compileEverything();
  for (auto &result : results)
    EXPECT_EQ(result.get(), alone);
}

} // namespace
} // namespace glslcl::test
