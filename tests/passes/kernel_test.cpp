// The passes together: what whole shaders become, however they are spelt.
#include "glsl/ir/evaluate.h"
#include "opencl/tune/fast_math.h"
#include "support/support.h"

#include <glslcl/glslcl.hpp>
#include <gmock/gmock.h>
#include <llvm/Support/Regex.h>

#include <cmath>

namespace glslcl::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

CompileResult kernelOf(const std::string &body, std::optional<Target> target) {
  const std::string head = "#version 430\nlayout(local_size_x = 16, local_size_y = 16) in;\n"
                           "layout(r32f) restrict readonly uniform image2D src;\n"
                           "layout(r32f) restrict writeonly uniform image2D dst;\n";
  CompileResult result =
      compile({{"test.comp", head + body}}, {.optimize = target.has_value(),
                                             .target = target.value_or(Target::Portable),
                                             .verify = true});
  EXPECT_TRUE(result.succeeded) << result.messages();
  return result;
}

size_t occurrences(const std::string &text, const std::string &part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

constexpr const char *kBrighten = R"(
uniform float gain = 2.0;
float lift(float value) { return value < 0.0 ? 0.0 : sqrt(value) * gain; }
void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  imageStore(dst, pixel, vec4(lift(imageLoad(src, pixel).r)));
})";

TEST(Kernel, MatchesItsGoldenForEachTarget) {
  expectGolden("passes/kernels/readable.cl", kernelOf(kBrighten, std::nullopt).output);
  expectGolden("passes/kernels/gpu.cl", kernelOf(kBrighten, Target::Gpu).output);
  expectGolden("passes/kernels/cpu.cl", kernelOf(kBrighten, Target::Cpu).output);
}

TEST(Kernel, SharesTapsHoweverABoxFilterIsSpelt) {
  for (const char *spelling : {R"(
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  float sum = 0.0;
  for (int y = -1; y <= 1; ++y)
    for (int x = -1; x <= 1; ++x)
      sum += imageLoad(src, clamp(p + ivec2(x, y), ivec2(0), imageSize(src) - 1)).r;
  imageStore(dst, p, vec4(sum));
})",
                               R"(
float at(int x, int y) {
  ivec2 size = imageSize(src);
  return imageLoad(src, ivec2(x < 0 ? 0 : min(x, size.x - 1), max(0, min(size.y - 1, y)))).r;
}
void main() {
  ivec2 p = ivec2(gl_WorkGroupID.xy) * 16 + ivec2(gl_LocalInvocationID.xy);
  if (p.x >= imageSize(dst).x || p.y >= imageSize(dst).y) return;
  float taps[9], sum = 0.0;
  for (int i = 0; i < 9; ++i) taps[i] = at(p.x - 1 + i % 3, p.y - 1 + i / 3);
  for (int i = 8; i >= 0; --i) sum += taps[i];
  imageStore(dst, p, vec4(sum));
})"}) {
    CompileResult result = kernelOf(spelling, Target::Gpu);
    EXPECT_THAT(result.remarks, Contains("a work-item runs 4x4 invocations"));
    // Six rows of a left tap, four merged and a right tap, then nine taps for the edges.
    EXPECT_EQ(occurrences(result.output, "uchar *)r_src"), 6 * 3 + 9) << result.output;
    EXPECT_EQ(occurrences(result.output, "uchar *)r_dst"), 4 + 1);
  }
}

TEST(Kernel, SharesTapsBetweenIdsThatAreHalvedOrShuffled) {
  const auto readsOf = [](const std::string &texel) {
    const CompileResult result = kernelOf("void main() { ivec2 p = ivec2(gl_GlobalInvocationID.xy);"
                                          "imageStore(dst, p, imageLoad(src, ivec2(" +
                                              texel + ", p.y))); }",
                                          Target::Gpu);
    EXPECT_THAT(result.remarks, Contains("a work-item runs 4x1 invocations"));
    return occurrences(result.output, "uchar *)r_src") - 1; // one serves the edges
  };
  EXPECT_EQ(readsOf("p.x / 4"), 1);
  EXPECT_EQ(readsOf("bitfieldInsert(p.x, 1, 0, 2)"), 1);
  EXPECT_EQ(readsOf("p.x / 3"), 4);
}

TEST(Kernel, CoherentMemoryKeepsGroupsAndOrder) {
  CompileResult result = kernelOf(R"(
coherent buffer Mail { uint letter, flag; };
void main() { letter = 1u; letter = 2u; memoryBarrier(); flag = 1u; })",
                                  Target::Gpu);
  EXPECT_THAT(result.remarks, Contains(HasSubstr("not widened")));
  EXPECT_TRUE(llvm::Regex("size\\(16, 16, 1\\).*volatile[^;]*= 1u;"
                          ".*volatile[^;]*= 2u;.*fence.*= 1u;")
                  .match(result.output))
      << result.output;
}

// PoCL 5 crashes on any `asm` in a kernel that it runs with loops over work-items.
TEST(Kernel, ForACpuConvertsHalvesWithoutAssembly) {
  const CompileResult result = kernelOf(R"(
layout(rgba16f) readonly uniform image2D halves;
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  imageStore(dst, p, imageLoad(halves, p) + imageLoad(halves, ivec2(0)));
})",
                                        Target::Cpu);
  EXPECT_THAT(result.output, testing::AllOf(HasSubstr("from_halves"), HasSubstr("from_one_half"),
                                            Not(HasSubstr("asm"))));
}

TEST(Kernel, PreciseForbidsRelaxedMath) {
  std::string body = "void main() { vec4 v = imageLoad(src, ivec2(0));"
                     " float r = exp(v.r) / 3.0; imageStore(dst, ivec2(0), vec4(r)); }";
  EXPECT_THAT(kernelOf(body, Target::Gpu).output, Not(HasSubstr("/ 3.0f")));
  body.insert(body.find("float r"), "precise ");
  EXPECT_THAT(kernelOf(body, Target::Gpu).output,
              testing::AllOf(HasSubstr("/ 3.0f"), HasSubstr("FP_CONTRACT OFF")));
}

TEST(Kernel, SaysWhatStaysLaneByLane) {
  CompileResult result = kernelOf(R"(
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  imageStore(dst, p, imageLoad(src, p.yx));
})",
                                  Target::Cpu);
  EXPECT_THAT(result.remarks, Contains(HasSubstr("'src' is read lane by lane")));
  EXPECT_THAT(result.remarks, Not(Contains(HasSubstr("'dst"))));
}

TEST(Kernel, KeepsNeighboursApartWhereALoopSlidesAlongTheRow) {
  CompileResult result = kernelOf(R"(
uniform int radius;
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  float sum = 0.0;
  for (int x = -radius; x <= radius; ++x) sum += imageLoad(src, p + ivec2(x, 0)).r;
  imageStore(dst, p, vec4(sum));
})",
                                  Target::Gpu);
  EXPECT_THAT(result.remarks, Contains("a work-item runs 1x4 invocations"));
}

TEST(Kernel, GivesColumnsTallGroups) {
  auto groupFor = [](const std::string &place) {
    return kernelOf("void main() { ivec2 p = ivec2(gl_GlobalInvocationID.xy);"
                    "imageStore(dst, " +
                        place + ", imageLoad(src, p)); }",
                    Target::Gpu)
        .output;
  };
  EXPECT_THAT(groupFor("p.yx"), HasSubstr("size(4, 32, 1)"));
  EXPECT_THAT(groupFor("p"), HasSubstr("size(32, 4, 1)"));
}

TEST(Kernel, BreaksAtOnceAndUnrollsShortLoopsOfReads) {
  CompileResult result = kernelOf(R"(
uniform int limit;
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  int n = 0;
  for (; n < limit; ++n)
    if (imageLoad(src, p + n).r > 0.5) break;
  imageStore(dst, p, vec4(n));
})",
                                  Target::Gpu);
  // On the interior path and on the general one: the test of the limit, and the shader's own.
  EXPECT_EQ(occurrences(result.output, "break;"), 2 * 2) << result.output;
  EXPECT_EQ(occurrences(result.output, "#pragma unroll"), 2);
}

TEST(Kernel, UnrollsLongArithmeticOnlyForAGpu) {
  const std::string body = R"(
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  float x = float(p.x + p.y);
  for (int i = 0; i < 100; ++i) x = abs(x * x - float(i));
  imageStore(dst, p, vec4(x));
})";
  EXPECT_THAT(kernelOf(body, Target::Gpu).output, Not(HasSubstr("< 100")));
  EXPECT_THAT(kernelOf(body, Target::Cpu).output, HasSubstr("< 100"));
}

std::vector<std::string> remarksOnLongCode(const std::string &start, unsigned statements,
                                           Target target) {
  return kernelOf("void main() { ivec2 p = ivec2(gl_GlobalInvocationID.xy); float x = " + start +
                      ";" + repeated(statements, "x = abs(x * x - 1.5);") +
                      "imageStore(dst, p, vec4(x)); }",
                  target)
      .remarks;
}

TEST(Kernel, WidensLongCodeLessIfItReadsNothing) {
  EXPECT_THAT(remarksOnLongCode("imageLoad(src, p).r", 700, Target::Gpu),
              Contains(HasSubstr("runs 4x1")));
  EXPECT_THAT(remarksOnLongCode("float(p.x + p.y)", 700, Target::Gpu),
              Contains(HasSubstr("runs 1x1")));
}

TEST(Kernel, KeepsACpusVectorsInAllButTheLongestShaders) {
  EXPECT_THAT(remarksOnLongCode("p.x", 7000, Target::Cpu), Contains(HasSubstr("as one vector")));
  EXPECT_THAT(remarksOnLongCode("p.x", 17000, Target::Cpu),
              Contains("not widened: the shader is too long"));
}

TEST(Kernel, SortsASmallArrayInRegisters) {
  CompileResult result =
      compile({{"sort.comp", readFile(sourcePath("bench/variants/median_sorted.comp"))}},
              {.optimize = true, .target = Target::Gpu, .verify = true});
  EXPECT_THAT(result.remarks, Contains(HasSubstr("nest deeply")));
  EXPECT_THAT(result.output, Not(testing::AnyOf(HasSubstr("for ("), HasSubstr(".at["))));
}

class Polynomial {
public:
  explicit Polynomial(const std::string &op, const std::string &operands = "%x")
      : module_(parseIr("func @f(%x: float, %y: float) -> float {\n%r: float = " + op + " " +
                        operands + "\nreturn %r\n}")) {
    opencl::relaxMath(*module_, *module_->functions[0], opencl::Target::Cpu);
  }

  double operator()(float x, float y = 0) const {
    return ir::evaluateCall(*module_, *module_->functions[0], {module_->f32(x), module_->f32(y)})
        ->asDouble();
  }

private:
  std::unique_ptr<ir::Module> module_;
};

// GLSL 4.60, section 4.7.1.
TEST(CpuMath, StaysWithinThePrecisionTable) {
  Polynomial exp2("exp2"), log2("log2");
  auto ulp = [](double value) { return std::ldexp(1.0, std::ilogb(value) - 23); };
  for (int i = -2000; i <= 2000; ++i) {
    float x = float(i) * (std::abs(i) < 1000 ? 0.00173F : 0.0627F), power = std::exp2(x);
    double exact = std::exp2(double{x}), logarithm = std::log2(double{power});
    ASSERT_NEAR(exp2(x), exact, (3 + 2 * std::fabs(x)) * ulp(exact)) << x;
    ASSERT_NEAR(log2(power), logarithm, std::fabs(x) <= 1 ? 0x1p-21 : 3 * ulp(logarithm)) << power;
  }
  EXPECT_EQ(exp2(-INFINITY), 0);
  EXPECT_EQ(exp2(128), INFINITY);
  EXPECT_EQ(log2(0), -INFINITY);
  EXPECT_EQ(log2(8), 3);
  EXPECT_TRUE(std::isnan(log2(-1)));
}

TEST(CpuMath, AnyConstantToThePowerZeroIsOne) {
  for (const std::string base : {"0.0", "-3.0", "float(0x7f800000)", "float(0x7fc00000)"})
    EXPECT_EQ(Polynomial("pow", base + ", %x")(0), 1) << base;
}

TEST(CpuMath, WavesAreCloseAndStayBounded) {
  Polynomial sine("sin"), cosine("cos");
  for (int i = -2000; i <= 2000; ++i) {
    float x = float(i) * (std::abs(i) < 1000 ? 0.0071F : 1.37F);
    ASSERT_NEAR(sine(x), std::sin(double{x}), 4e-7) << x;
    ASSERT_NEAR(cosine(x), std::cos(double{x}), 4e-7) << x;
  }
  EXPECT_EQ(cosine(0), 1);
  EXPECT_LE(std::fabs(sine(1e30F)), 1);
}

TEST(CpuMath, ArctangentsAreCloseAndExactOnAxesAndDiagonals) {
  Polynomial single("atan"), angle("atan2", "%y, %x");
  for (int i = -2000; i <= 2000; ++i) {
    const float y = std::sin(float(i) * 0.00157F), x = std::cos(float(i) * 0.00157F);
    const double exact = std::atan2(double{y}, double{x}), slope = std::atan(double{y / x});
    ASSERT_NEAR(angle(x, y), exact, 2.5e-7 * std::fabs(exact)) << i;
    ASSERT_NEAR(single(y / x), slope, 2.5e-7 * std::fabs(slope)) << i;
  }
  for (const float size : {1.0F, 1e-30F, INFINITY})
    for (const float x : {-size, -0.0F, 0.0F, size})
      for (const float y : {-size, -0.0F, 0.0F, size})
        EXPECT_EQ(angle(x, y), float(std::atan2(double{y}, double{x}))) << x << ", " << y;
  for (const float other : {0.0F, 1.0F, INFINITY})
    EXPECT_TRUE(std::isnan(angle(NAN, other)) && std::isnan(angle(other, NAN))) << other;
}

TEST(CpuMath, InverseAndHyperbolicFunctionsAreCloseAndKeepTheirLimits) {
  const std::pair<const char *, double (*)(double)> functions[] = {
      {"asin", asin}, {"acos", acos},   {"sinh", sinh},   {"cosh", cosh},
      {"tanh", tanh}, {"asinh", asinh}, {"acosh", acosh}, {"atanh", atanh}};
  std::vector<float> sizes = {0, 1, 1e-30F, 88, 100, 1e30F, 3e38F, INFINITY, NAN};
  for (int i = 1; i <= 600; ++i) {
    const float small = std::exp2(float(i) * -0.04F);
    sizes.insert(sizes.end(), {small, 1 - small, 1 + small, 1 / small});
  }
  for (const auto &[name, reference] : functions) {
    const Polynomial ours(name);
    for (const float size : sizes) {
      const bool grows = reference(20) > 1e6;
      for (const float x : {size, -size}) {
        const double exact = reference(x), result = ours(x);
        if (std::isnan(exact))
          ASSERT_TRUE(std::isnan(result)) << name << " " << x;
        else if (std::isinf(float(exact)) || exact == 0)
          ASSERT_EQ(result, float(exact)) << name << " " << x;
        else
          ASSERT_NEAR(result / exact, 1, 5e-7 + (grows ? 1e-7 * size : 0)) << name << " " << x;
      }
    }
  }
}

} // namespace
} // namespace glslcl::test
