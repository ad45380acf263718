// glslcl-run on streams and animations, and in the two dialects.
#include "run_fixture.h"

namespace glslcl::test {
namespace {

using RunVideo = RunFixture;

TEST_F(RunVideo, FramesKeepTheirOrderAndPlanesFollowTheOptions) {
  std::string input, expected;
  for (char frame = 0; frame < 100; ++frame) {
    input += std::string(4, 7) + std::string(4, frame);
    expected += std::string(4, frame) + std::string(4, char(2 * frame + 7));
  }
  EXPECT_EQ(succeed("add.comp --image dst=-:2x2 --image src=-:2x2 --uniform codes=@frame --save "
                    "src=- --save dst=-",
                    input),
            expected);
}

TEST_F(RunVideo, EachFrameStartsAfreshUnlessKept) {
  std::string options = "add.comp --frames 4 --image src=2x2 --save dst=- ";
  EXPECT_EQ(succeed(options), std::string(16, 1));
  EXPECT_EQ(succeed(options + "--image dst=in.raw:2x2"), "bdBDbdBDbdBDbdBD");
  EXPECT_EQ(succeed(options + "--image dst=in.raw:2x2 --keep dst"), "bdBDceCEdfDFegEG");
}

TEST_F(RunVideo, UniformsFollowTheTimeOrAFile) {
  EXPECT_EQ(succeed("add.comp --image src=in.raw:2x2 --frames 2 --fps 1/3 --uniform codes=@time "
                    "--save dst=-"),
            "acACdfDF");
  folder.write("codes.txt", "\xef\xbb\xbf# codes\r\n2\r\n\r\n1 # last");
  RunResult result = attempt(
      "add.comp --image src=in.raw:2x2 --frames 3 --uniform-file codes=codes.txt --save dst=-");
  EXPECT_EQ(result.out, "ceCEbdBD");
  expectFailure(result, {"'codes'", "'codes.txt' has only 2"});
}

TEST_F(RunVideo, PicturesAreNumberedOrHoldTheLastFrame) {
  succeed("add.comp --image src=in.raw:2x2 --frames 5 --uniform codes=@frame --save dst=f%02d.png "
          "--save dst=last.png");
  EXPECT_EQ(render::readPicture(folder.path("f03.png")).bytes()[0], std::byte{'d'});
  EXPECT_EQ(folder.read("last.png"), folder.read("f04.png"));
}

TEST_F(RunVideo, AShortLastFrameIsAnErrorThatKeepsTheOthers) {
  folder.write("old.raw", "old");
  RunResult result =
      attempt("add.comp --image src=-:2x2 --save dst=- --save dst=new.raw --save dst=old.raw",
              "aaaaccccee");
  expectFailure(result, {"2 whole frames", "needs 4 bytes", "'src'", "got 2"});
  EXPECT_EQ(result.out, "bbbbdddd");
  EXPECT_EQ(folder.read("new.raw"), "bbbbdddd");
  EXPECT_EQ(folder.read("old.raw"), "old");
  expectFailure(attempt("add.comp --image src=-:2x2 --save dst=-"), {"0 whole frames"});
}

TEST_F(RunVideo, AClosedPipeEndsAnEndlessStream) {
  expectFailure(
      shell(
          R"(set -o pipefail; "$0" add.comp --image src=-:2x2 --save dst=- </dev/zero | head -c 9)"),
      {"stdout", "Broken pipe"});
}

TEST_F(RunVideo, ShadertoyHasItsUniformsAndYUp) {
  folder.write("toy.glsl", R"(float now = iTime;
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 uv = fragCoord / iResolution.xy;
  fragColor = vec4(uv.y, texture(iChannel0, uv).r, (now + float(iFrame) + iChannelResolution[0].y) / 255.0, 0.0);
})");
  std::string frames = succeed("toy.glsl -O0 --dialect shadertoy --image iChannel0=in.raw:1x4:r8 "
                               "--size 1x4 --frames 2 --fps 0.5 --save fragColor=-");
  EXPECT_EQ(frames.substr(0, 4), "\xdf"
                                 "a\4\xff");
  EXPECT_EQ(frames.substr(28), "\x20"
                               "C\7\xff");

  folder.write("bad.glsl", "\nvoid mainImage(out vec4 c, vec2 p) {\n  c = oops;\n}");
  expectFailure(attempt("bad.glsl --dialect shadertoy --size 2x2"), {"bad.glsl:3:7: error"});
}

TEST_F(RunVideo, TransitionsTakeTheirCommentedDefaults) {
  folder.write("wipe.glsl", R"(uniform vec2 a /* = vec2(1., 2) */, b; // = vec2(3.0);
uniform int c; // = 4 (the count)
uniform bool d; // = true
// uniform int c; // = 9
uniform float e; // = 5.5
vec4 transition(vec2 uv) {
  vec4 picture = uv.y < progress ? getToColor(uv) : getFromColor(uv);
  return vec4(picture.r, vec3(a.y + b.y, float(c) + ratio * 4.0, d ? e : 0.0) / 255.0);
})");
  std::string frames =
      succeed("wipe.glsl -O0 --dialect gl-transitions --image from=-:1x4:r8 --image "
              "to=-:1x4:r8 --frames 3 --uniform e=6 --save fragColor=-",
              "abcdABCDefghEFGHijklIJKL");
  std::string expected;
  for (char red : "abcdefGHIJKL"s)
    expected += red + "\5\5\6"s;
  EXPECT_EQ(frames, expected);
}

TEST_F(RunVideo, TheRippleGoesFromOneClipToTheOther) {
  folder.write("to.raw", "wxyz");
  folder.write("ripple.glsl", readFile(sourcePath("shaders/ripple.glsl")));
  std::string frames =
      succeed("ripple.glsl -O0 --dialect gl-transitions --image from=in.raw:2x2:r8 --image "
              "to=to.raw:2x2:r8 --image fragColor=:r8 --frames 3 --save fragColor=-");
  ASSERT_EQ(frames.size(), 12u);
  EXPECT_EQ(frames.substr(0, 4), "acAC");
  EXPECT_THAT(frames[4], testing::AllOf(testing::Gt('a'), testing::Lt('w')));
  EXPECT_EQ(frames.substr(8), "wxyz");
}

} // namespace
} // namespace glslcl::test
