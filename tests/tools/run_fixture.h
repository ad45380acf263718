// Runs glslcl-run in a folder of its own.
#pragma once

#include "render/wiring/values.h"
#include "support/support.h"

#include <gmock/gmock.h>

namespace glslcl::test {

using namespace std::string_literals;

class RunFixture : public testing::Test {
protected:
  // Most tests share this shader and 2x2 r8 images, and so one kernel.
  RunFixture() {
    folder.write("add.comp", R"(#version 430
layout(local_size_x = 8, local_size_y = 8) in;
layout(r8) readonly uniform image2D src;
layout(r8) uniform image2D dst;
uniform float codes = 1.0;
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  imageStore(dst, p, imageLoad(dst, p) + imageLoad(src, p) + codes / 255.0);
})");
    folder.write("in.raw", "acAC");
  }

  RunResult attempt(std::string_view line, const std::string &input = "") {
    std::vector<std::string_view> words = render::wiring::splitWords(line, " ");
    return runTool("glslcl-run", {words.begin(), words.end()}, {folder.path(), input});
  }

  // Returns stdout.
  std::string succeed(std::string_view line, const std::string &input = "") {
    RunResult result = attempt(line, input);
    EXPECT_EQ(result.status, 0) << line << '\n' << result.err;
    return result.out;
  }

  // The script finds the tool as $0.
  RunResult shell(const std::string &script) {
    return test::run({"bash", "-c", script, toolPath("glslcl-run")}, {folder.path()});
  }

  static void expectFailure(const RunResult &result, std::initializer_list<const char *> phrases) {
    EXPECT_EQ(result.status, 1) << result.err;
    for (const char *phrase : phrases)
      EXPECT_THAT(result.err, testing::HasSubstr(phrase));
  }

  template <class T>
  static std::vector<T> valuesOf(const std::string &bytes) {
    std::vector<T> values(bytes.size() / sizeof(T));
    std::copy_n(bytes.data(), values.size() * sizeof(T), reinterpret_cast<char *>(values.data()));
    return values;
  }

  TempDir folder;
};

} // namespace glslcl::test
