// The run-time checks and debugPrintfEXT.
#include "helpers.h"

#include <glslcl/runtime.h>

namespace glslcl::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::vector<std::string> headings(const std::vector<Diagnostic> &reports) {
  std::vector<std::string> lines(reports.size());
  std::ranges::transform(reports, lines.begin(), [](const Diagnostic &report) {
    return report.rendered.substr(0, report.rendered.find('\n'));
  });
  return lines;
}

// With `bad` at 1, invocation 3 makes each mistake once. Line 2 is the first of these.
constexpr const char *kMistakes = R"(layout(local_size_x = 4) in;
layout(r32f) uniform image2D picture;
layout(std430) buffer Data { float values[]; };
uniform int bad;
void main() {
  int i = int(gl_GlobalInvocationID.x), wrong = i == 3 ? bad : 0;
  float weights[4] = float[](1, 2, 3, 4);
  float guarded = i < 2 ? weights[i + 2] : 0.0;
  float ratio = float(1 - wrong) / float(1 - wrong);
  imageStore(picture, ivec2(i + wrong, 0), vec4(weights[i + wrong]));
  values[i - 4 * wrong] = ratio * guarded;
  if (wrong == 1) return;
  barrier();
})";

TEST(Check, NamesEachMistakeOnceWithItsPlaceValuesAndCount) {
  const Context &context = sharedContext();
  const Program program = computeProgram(context, kMistakes, {.debug = {.check = true}});
  EXPECT_EQ(program.resources().size(), 2);
  program.bind("picture", context.createImage({.format = "r32f", .width = 4}));
  program.bind("Data", context.createBuffer(16));
  program.dispatch(1);
  EXPECT_THAT(program.takeReports(), IsEmpty());

  program.setUniform("bad", {1});
  program.dispatch(1);
  program.dispatch(1);
  const std::string tail = "; in invocation (3, 0, 0), and 2 times in all";
  EXPECT_THAT(
      headings(program.takeReports()),
      ElementsAre(
          "test.comp:11:49: error: index 4 is out of range of 'weights', which has 4 elements" +
              tail,
          "test.comp:11:3: error: a write at (4, 0) is out of range of 'picture', whose size is "
          "4x1" +
              tail,
          "test.comp:12:3: error: index -1 is out of range of 'values', which has 4 elements" +
              tail,
          "test.comp:12:3: error: a NaN is stored to 'values[]': NaN" + tail,
          "test.comp:10:3: note: that invocation first had such a value here",
          HasSubstr("test.comp:14:3: error: only 3 of the work-group's 4 invocations reach")));
  EXPECT_THAT(program.takeReports(), IsEmpty());
}

TEST(Check, JudgesAnOutputWhenTheShaderEndsAndBlamesTheUsersLine) {
  const Context &context = sharedContext();
  ProgramOptions options{.optimize = false, .debug = {.check = true}};
  options.compile.epilogue = "out vec4 colour;\nvoid main() { colour = shade(); }";
  const Program program = context.createProgram({{"toy.frag", R"(#version 450
uniform sampler2D source;
vec4 shade() {
  vec4 texel = texelFetch(source, ivec2(0), int(gl_FragCoord.y));
  float far = 1.0 / (gl_FragCoord.x - 0.5);
  return texel + (gl_FragCoord.y < 1.0 ? 0.0 : far);
})"}},
                                                options);
  program.bind("source", context.createImage({}));
  program.bind("colour", context.createImage({.height = 2}));
  program.draw();
  const std::string tail = "; in pixel (0, 1), and 1 time in all";
  EXPECT_THAT(
      headings(program.takeReports()),
      ElementsAre(
          "toy.frag:4:16: error: a read of level 1 is out of range of 'source', which has 1 level" +
              tail,
          "toy.frag:6:3: error: an infinity is stored: (inf, inf, inf, inf)" + tail,
          "toy.frag:5:3: note: that pixel first had such a value here"));
}

constexpr const char *kPrints = R"(#extension GL_EXT_debug_printf : require
layout(local_size_x = 4) in;
void main() {
  uint i = gl_GlobalInvocationID.x;
  debugPrintfEXT("%u: %5.2v2f, %x, %d%% %s %d", i, vec2(i, 0.5), 255, -7);
})";

TEST(DebugPrint, IsSortedAndBounded) {
  const Program program =
      computeProgram(sharedContext(), kPrints, {.optimize = false, .debug = {.printLimit = 4}});
  program.dispatch(1);
  std::string expected;
  for (const char i : {'0', '1', '2', '3'})
    expected += std::string("test.comp:6:3: invocation (") + i + ", 0, 0): " + i + ":  " + i +
                ".00,  0.50, ff, -7% %s %d\n";
  EXPECT_EQ(program.takePrinted(), expected);
  program.dispatch(100);
  EXPECT_THAT(program.takePrinted(), HasSubstr("\n396 more lines did not fit the limit of 4"));
  EXPECT_EQ(program.takePrinted(), "");
}

TEST(DebugPrint, HearsOneInvocationThroughTheCApi) {
  const std::string text = std::string("#version 450\n") + kPrints;
  const glslcl_source source = {"test.comp", text.data(), text.size()};
  const uint32_t only[3] = {6, 0, 0};
  const glslcl_debug debug = {1, 10, only};
  glslcl_context *context = nullptr;
  glslcl_program *program = nullptr;
  ASSERT_EQ(glslcl_context_adopt(sharedContext().queue(), &context), GLSLCL_OK);
  ASSERT_EQ(glslcl_program_create_debug(context, &source, 1, nullptr, 1, &debug, &program),
            GLSLCL_OK);
  ASSERT_EQ(glslcl_program_dispatch(program, 100, 1, 1), GLSLCL_OK);
  const char *printed = nullptr;
  ASSERT_EQ(glslcl_program_take_printed(program, &printed), GLSLCL_OK);
  EXPECT_STREQ(printed, "test.comp:6:3: invocation (6, 0, 0): 6:  6.00,  0.50, ff, -7% %s %d\n");
  const auto unexpected = [](void *, const glslcl_diagnostic *report) {
    ADD_FAILURE() << report->rendered;
  };
  EXPECT_EQ(glslcl_program_take_reports(program, unexpected, nullptr), GLSLCL_OK);
  glslcl_program_release(program);
  glslcl_context_release(context);
}

TEST(HostDebug, APlainKernelHasNoTraceOfPrints) {
  const CompileResult result = compile({{"test.comp", std::string("#version 450\n") + kPrints}});
  ASSERT_TRUE(result.succeeded) << result.messages();
  EXPECT_THAT(result.output + result.reflection,
              Not(testing::AnyOf(HasSubstr("print"), HasSubstr("Print"), HasSubstr("Probes"))));
}

} // namespace
} // namespace glslcl::test
