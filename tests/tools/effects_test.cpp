// glslcl-run on whole effects, and the depth of what it saves.
#include "run_fixture.h"

namespace glslcl::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class RunEffects : public RunFixture {
protected:
  RunEffects() {
    for (const char *name : {"glow.fs", "lines.slang", "lines.slangp", "trail.json"})
      folder.write(name, readFile(sourcePath("tests/effect/samples/") + name));
    folder.write("invert.hook", readFile(sourcePath("examples/invert.hook")));
    writePicture("in.png", "rgba8", 0.2);
  }

  void writePicture(const std::string &name, Format format, double grey) {
    const render::Frame picture = media::newPicture(1, 1, format);
    format.encode(std::span<const double>(std::array{grey, grey, grey, 1.0}), picture.bytes());
    render::writePicture(folder.path(name), picture);
  }
};

TEST_F(RunEffects, ChainsFormatsAndInspectsThem) {
  const std::string out =
      succeed("invert.hook --param amount=1 --then lines.slangp --scale 2 -i in.png -o out.png "
              "--pixel 1,0 --pixel 1,1 --save-passes passes --time-passes");
  EXPECT_THAT(out, AllOf(HasSubstr("at 1,0: 0.8 0.8 0.8 1 (rgba8)"), HasSubstr("at 1,1: 0 0 0 1"),
                         HasSubstr("ms  invert.hook:13 (invert)"), HasSubstr("ms  lines.slang")));
  EXPECT_EQ(render::readPicture(folder.path("out.png")).info.image.width, 2U);
  EXPECT_EQ(render::readPicture(folder.path("passes/001-MAIN.exr")).info.image.format,
            Format("rgba16f"));
}

// The wrappers leave a mark, to show that a helper was asked.
TEST_F(RunEffects, HelpersBuildKernelsAndTheirFailureChangesNothing) {
  folder.write(
      "three.slangp",
      "shaders=3\nshader0=lines.slang\nshader1=lines.slang\nscale1=2\nshader2=lines.slang");
  const auto resultWith = [&](const std::string &helper, const std::string &name) {
    std::string log;
    render::Job job = {.effects = {{.files = {folder.path("three.slangp")}, .scale = 4}},
                       .inputs = {folder.path("in.png")},
                       .output = folder.path(name + ".raw")};
    job.context = {.cacheDirectory = "", .threads = 2, .log = [&](LogLevel, std::string_view line) {
                     log += line;
                   }};
    job.context.helperCommand = {"sh", "-c", "touch \"$1\"; " + helper, toolPath("glslcl-run"),
                                 folder.path(name)};
    render::run(job, {});
    return std::pair(folder.read(name + ".raw"), log.find("helper failed") != std::string::npos);
  };
  if (Context().device().platform != "Portable Computing Language")
    GTEST_SKIP() << "only PoCL needs helpers";
  const auto [helped, hasFailed] = resultWith("exec \"$0\" --build-helper", "good");
  EXPECT_TRUE(folder.has("good"));
  EXPECT_FALSE(hasFailed);
  EXPECT_EQ(resultWith("exit 1", "bad"), std::pair(helped, true));
}

TEST_F(RunEffects, DescribesWithoutADevice) {
  const RunResult result =
      runTool("glslcl-run", {"glow.fs", "--param", "mode=replace", "--describe"},
              {folder.path(), "", {"OCL_ICD_VENDORS=/nonexistent"}});
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, AllOf(HasSubstr("inputImage"), HasSubstr("amount=0.5"),
                                HasSubstr("from 0 to 1; Amount"), HasSubstr("mode=1"),
                                HasSubstr("glow.fs (pass 1)")));
  expectFailure(attempt("glow.fs --param amuont=1 --describe"), {"'amuont'", "amount, mode"});
  expectFailure(attempt("glow.fs -i in.png --save a=b.png"), {"one way or the other"});
}

TEST_F(RunEffects, DescribesTheLayersOfANetwork) {
  const std::string tap = " + mat4(" + repeated(15, "0.$, ") + "1) * HOOKED_texOff(";
  folder.write("net.hook", "//!HOOK MAIN\n//!BIND HOOKED\nvec4 hook() { return 0.5" + tap + "1)" +
                               tap + "-1); }\n");
  const auto namesIt = HasSubstr("3x3 convolution of 4 channels to 4");
  EXPECT_THAT(succeed("net.hook --describe"), namesIt);
  EXPECT_THAT(succeed("net.hook --no-convolve --describe"), testing::Not(namesIt));
}

TEST_F(RunEffects, SaysWhatItSkipsAndWhatStandsIn) {
  folder.write("up.hook",
               "//!HOOK MAIN\n//!WHEN OUTPUT.w MAIN.w >\nvec4 hook() { return vec4(0); }");
  expectFailure(attempt("up.hook -i in.png -o out.png -Werror"),
                {"skipped by its WHEN", "--scale 2"});
  folder.write("late.hook", "//!PARAM X\n//!TYPE float\n0\n\n//!HOOK MAIN\n//!WHEN X 0 >\n"
                            "vec4 hook() { return vec4(0); }");
  succeed("late.hook -i in.png --param X=@frame --frames 2 -o %d.png -Werror");
  expectFailure(attempt("trail.json -o out.png -Werror"),
                {"generated noise for Shadertoy's 'noise.png'"});
}

TEST_F(RunEffects, AnOutputWithoutAFormatKeepsItsInputsDepth) {
  folder.write("copy.comp", R"(#version 450
layout(local_size_x_id = 1) in;
layout(constant_id = 2) const float gain = 1;
layout(binding = 0) uniform sampler2D src;
layout(binding = 1) writeonly uniform image2D dst;
void main() { imageStore(dst, ivec2(0), gain * texelFetch(src, ivec2(0), 0)); })");
  writePicture("bright.exr", "rgba16f", 4);
  const std::string copy =
      "copy.comp -O0 --target-env=vulkan --groups 1 --constant 2=0.5 --pixel 0,0 ";
  EXPECT_THAT(succeed(copy + "--image src=bright.exr --save dst=out.exr"),
              HasSubstr(": 2 2 2 0.5 (rgba16f)"));
  EXPECT_THAT(succeed(copy + "-i bright.exr -o out.exr"), HasSubstr(": 2 2 2 0.5 (rgba16f)"));
  EXPECT_THAT(attempt(copy + "--image src=bright.exr --save dst=out.raw").err,
              HasSubstr("is saved raw as rgba8"));
  EXPECT_EQ(folder.read("out.raw").size(), 4U);
}

TEST_F(RunEffects, ASpreadsheetsErrorValueIsNoComment) {
  for (const std::string value : {"#DIV/0!", "#N/A", "#NAME?"}) {
    folder.write("codes.txt", "# OK\n1\n" + value + "\n2\n");
    expectFailure(
        attempt("add.comp --image src=2x2 --frames 2 --uniform-file codes=codes.txt --save dst=-"),
        {"codes.txt:3", "error value"});
  }
}

} // namespace
} // namespace glslcl::test
