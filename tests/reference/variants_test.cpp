// Every variant of a kernel must get the same bits from each built-in function.
#include "fixture.h"

#include <cmath>

namespace glslcl::reference {
namespace {

// Stores one function of `x` in each row.
Task functionsTask(const std::string &qualifier, const std::string &x) {
  const std::vector<std::string> calls = {
      "sin(9.0 * x)", "cos(9.0 * x)",   "tan(x)",          "asin(x)",        "acos(x)",
      "atan(x)",      "atan(x, 0.3)",   "sinh(3.0 * x)",   "cosh(3.0 * x)",  "tanh(3.0 * x)",
      "asinh(x)",     "acosh(x + 1.0)", "atanh(x)",        "exp(x)",         "exp2(x)",
      "log(x)",       "log2(x)",        "pow(x, x + 1.0)", "inversesqrt(x)", "sqrt(x) / (x + 0.1)"};
  constexpr uint32_t kWidth = 1024;
  std::string text = R"(#version 450
layout(local_size_x = 64) in;
layout(r32f) restrict writeonly uniform image2D results;
uniform float given;
void main() {
  int column = int(gl_GlobalInvocationID.x);
  )" + qualifier +
                     " float x = " + x + ";\n";
  for (size_t row = 0; row < calls.size(); ++row)
    text += "  imageStore(results, ivec2(column, " + std::to_string(row) + "), vec4(" + calls[row] +
            "));\n";
  Task task{.shader = {"functions.comp", text + "}\n"}, .size = {kWidth, 1, 1}};
  task.addTexture("results", {{ImageType::D2, "r32f", kWidth, uint32_t(calls.size())}});
  return task;
}

TEST(Variants, FunctionsGiveTheSameBitsInVectorsAsAlone) {
  for (const char *qualifier : {"", "precise"}) {
    const Task task = functionsTask(qualifier, "(float(column) + 0.37) / 1024.0");
    const auto resultsWith = [&](uint32_t lanes) {
      return fromBytes<uint32_t>(run(testContext(), task, {.lanes = {lanes, 1}}).textures[0][0]);
    };
    const std::vector<uint32_t> alone = resultsWith(1), together = resultsWith(8);
    ASSERT_NE(alone.back(), 0);
    const size_t same = std::ranges::mismatch(alone, together).in1 - alone.begin();
    EXPECT_EQ(same, alone.size()) << qualifier << " differs in row " << same / task.size[0];
  }
}

TEST(Variants, FunctionsGiveTheSameBitsForAConstantAsForAUniform) {
  for (const char *qualifier : {"", "precise"}) {
    Task task = functionsTask(qualifier, "given");
    for (const float given : {0.37F, std::nextafter(0.37F, 1.0F)}) { // an odd and an even number
      task.uniforms = {{"given", {given}}};
      EXPECT_TRUE(run(Context({.tuning = Tuning::Off}), task) ==
                  run(Context({.tuning = Tuning::Eager}), task))
          << qualifier << ' ' << given;
    }
  }
}

} // namespace
} // namespace glslcl::reference
