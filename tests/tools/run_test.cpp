// glslcl-run on still pictures, end to end.
#include "run_fixture.h"

namespace glslcl::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using RunStill = RunFixture;

TEST_F(RunStill, NamesItsDeviceSavesAndThenTimes) {
  RunResult result = attempt("add.comp --image src=in.raw:2x2 --save dst=out.raw --time 2");
  EXPECT_EQ(folder.read("out.raw"), "bdBD");
  EXPECT_THAT(result.err, testing::StartsWith("device: "));
  EXPECT_THAT(result.out, testing::MatchesRegex("time: [0-9]+\\.[0-9]{4} ms on .+\n"));
}

TEST_F(RunStill, PicturesWithOddNamesAndFlips) {
  ASSERT_EQ(shell(R"("$0" add.comp --image src=in.raw:2x2 --save 'dst=a b:é=50%d.PNG' &&
    "$0" add.comp --image 'src=a b:é=50%d.PNG' --uniform codes=1.0 --save dst=b.EXR)")
                .status,
            0);
  EXPECT_EQ(render::readPicture(folder.path("b.EXR")).info.image.format, Format("rgba32f"));
  EXPECT_EQ(succeed("add.comp --image src=b.EXR --save dst=-"), "dfDF");
  // The launch covers row 0, which is now the file's last.
  folder.write("tall.raw", std::string(18, 'a'));
  EXPECT_EQ(succeed("add.comp --image src=in.raw:2x2 --image dst=tall.raw:2x9 --size 2x1 --flip-y "
                    "--uniform codes=-97 --save dst=-"),
            "aa" + std::string(12, '\0') + "acAC");
}

TEST_F(RunStill, AFivePassChainUploadsEachInputOnceAndDownloadsOnce) {
  folder.write("ones.raw", "\1\1\1\1");
  RunResult result = attempt("add.comp --image src=in.raw:2x2 --stats"
                             " --then add.comp --image src=@dst"
                             " --then add.comp --image src=ones.raw:2x2 --image dst=@dst"
                             " --then add.comp --image src=@3.src --image dst=@dst"
                             " --then add.comp --image src=@dst --save dst=-");
  EXPECT_EQ(result.out, "hjHJ");
  EXPECT_THAT(result.err, HasSubstr("uploads=2 downloads=1 launches=5"));
}

TEST_F(RunStill, BindingErrorsSayWhatIsNeededAndWhatWasGiven) {
  expectFailure(attempt("add.comp"), {"nothing is bound to r8 image2D 'src', r8 image2D 'dst'",
                                      "--image src=FILE", "[--uniform codes=V]"});
  expectFailure(attempt("add.comp --image src=in.raw:3x2 --save dst=o.raw"),
                {"'src'", "needs 6 bytes for 3x2 r8", "'in.raw' has 4"});
  expectFailure(attempt("add.comp --image src=2x2x2 --save dst=o.raw"),
                {"'src'", "needs 2 extents (WxH), got 3"});
  expectFailure(attempt("add.comp --image src=2x2:rgba8 --save dst=o.raw"),
                {"'src'", "r8", "rgba8"});
  expectFailure(attempt("add.comp --buffer src=4"), {"'src' needs --image", "got --buffer"});
  expectFailure(attempt("add.comp --image scr=2x2"), {"'scr'", "--image src="});
  expectFailure(attempt("add.comp --image src=@dts --image dst=2x2"), {"'src'", "'dts'"});
  expectFailure(attempt("add.comp --image src=2x2 --save dst=o.raw --uniform codes=0,5"),
                {"float 'codes'", "needs 1 value, got 2"});
  expectFailure(attempt("add.comp --image src=2x2 --save dst=o.mp4"), {"'o.mp4'", ".png"});
  EXPECT_FALSE(folder.has("o.raw"));
}

TEST_F(RunStill, AFailureLeavesExistingFilesWhole) {
  folder.write("old.raw", "old");
  folder.write("cut.png", "\x89PNG\r\n\x1a\n");
  expectFailure(attempt("add.comp --image src=cut.png --save dst=old.raw"),
                {"'src'", "'cut.png'", "is damaged"});
  expectFailure(attempt("add.comp --image src=2x2 --save dst=old.raw --save dst=/dev/full"),
                {"/dev/full", "No space left"});
  expectFailure(attempt("add.comp --image src=2x2 --save dst=old.raw --save dst=no/o.raw"),
                {"no/o.raw", "No such file"});
  EXPECT_EQ(folder.read("old.raw"), "old");
  EXPECT_EQ(shell("ls -A").out, "add.comp\ncut.png\nin.raw\nold.raw\n");
}

TEST_F(RunStill, BlocksUniformsMacrosAndIncludes) {
  folder.write("lib/scale.glsl", "const int scale = SCALE;");
  folder.write("blocks.glsl", R"(#include <scale.glsl>
layout(local_size_x = 1) in;
layout(std140) uniform Settings { vec3 unset; int count; layout(row_major) mat2 turn; };
layout(std430) buffer Numbers { float numbers[]; };
uniform uvec2 pairs[2];
uniform bool on;
void main() {
  numbers = float[](1.0);
})");
  std::string options = "blocks.glsl -O0 -fshader-stage=compute -std=430 -Ilib -DSCALE=3 --buffer "
                        "Numbers=16 --save Numbers=- ";
  expectFailure(attempt(options), {"blocks.glsl:8:"});
  std::string source = folder.read("blocks.glsl");
  folder.write("blocks.glsl", source.substr(0, source.find("  numbers =")) + R"(
  numbers[0] = count * scale, numbers[1] = turn[0][1], numbers[2] = pairs[1].x;
  numbers[3] = on ? numbers.length() : 0;
})");
  EXPECT_THAT(
      valuesOf<float>(succeed(
          options +
          "--uniform count=-2 --uniform turn=1,2,3,4 --uniform pairs=5,6,7,8 --uniform on=true")),
      ElementsAre(-6, 2, 7, 4));
  expectFailure(attempt(options + "--uniform count=1.5"),
                {"int 'count'", "whole numbers", "got 1.5"});
}

TEST_F(RunStill, WrapsPerAxisAndMipmaps) {
  folder.write("taps.comp", R"(#version 430
layout(local_size_x = 1) in;
uniform sampler2D src;
buffer Taps { ivec3 taps; };
void main() {
  taps = ivec3(255.0 * vec3(textureLod(src, vec2(1.25, -0.25), 0.0).r, textureLod(src, vec2(0), 1.0).r,
                            textureLod(src, vec2(-0.25, 1.25), 0.0).r) + 0.5);
})");
  std::string taps = succeed("taps.comp -O0 --image src=in.raw:2x2:r8 --sampler "
                             "src=nearest,repeat,clamp,mipmap-nearest --save Taps=-");
  EXPECT_THAT(valuesOf<int>(taps.substr(0, 12)),
              ElementsAre('a', ('a' + 'c' + 'A' + 'C') / 4, 'C'));
}

TEST_F(RunStill, TheDefaultQuadFeedsPositionsAndCoordinates) {
  folder.write("quad.vert", R"(attribute vec2 aVertexTextureCoord;
attribute vec4 aVertexPosition, aColor;
varying vec4 v;
void main() { gl_Position = aVertexPosition; v = vec4(aVertexTextureCoord, aColor.rg); })");
  folder.write("quad.frag", "varying vec4 v; void main() { gl_FragColor = v; }");
  EXPECT_EQ(succeed("quad.vert quad.frag -O0 --size 2x2 --save gl_FragColor=-"),
            "\x40\x40\xff\xff\xbf\x40\xff\xff\x40\xbf\xff\xff\xbf\xbf\xff\xff");

  // Two triangles cover everything: a near white one, then a far black one.
  std::string both =
      "quad.vert quad.frag -O0 --size 2x2 --save gl_FragColor=- --attribute aVertexTextureCoord=0,0"
      " --attribute aVertexPosition=-1,-1,0,3,-1,0,-1,3,0,-1,-1,.5,3,-1,.5,-1,3,.5:3"
      " --attribute aColor=1,1,1,0,0,0:1";
  EXPECT_EQ(succeed(both).substr(0, 4), "\0\0\0\0"s);
  EXPECT_EQ(succeed(both + " --depth less --save gl_FragDepth=z.raw").substr(0, 4), "\0\0\xff\0"s);
  EXPECT_THAT(valuesOf<float>(folder.read("z.raw")), testing::Each(testing::FloatEq(0.5)));
  expectFailure(attempt(both + " --vertices 9"), {"'aVertexPosition'", "needs 9 vertices, got 6"});
}

TEST_F(RunStill, DrawsIndicesWithState) {
  folder.write("a.vert", R"(attribute vec2 position; attribute float grey; varying float v;
void main() { gl_Position = vec4(position, 0, 1); v = grey; })");
  folder.write("a.frag", "varying float v; void main() { gl_FragColor = vec4(v); }");
  folder.write("greys.raw", "\1\2");
  // The same triangle twice, facing the front and then the back.
  folder.write("i.raw", "\1\0\0\0\2\0\0\0\3\0\0\0\xff\xff\xff\xff\3\0\0\0\2\0\0\0\1\0\0\0"s);
  const std::string draw =
      "a.vert a.frag -O0 --image gl_FragColor=in.raw:2x2:r8 --save gl_FragColor=- --indices i.raw"
      " --attribute grey=greys.raw:unorm8:instance --instances 2 --blend one,one"
      " --attribute position=9,9,-1,-1,3,-1,-1,3";
  EXPECT_EQ(succeed(draw), "giGI");
  EXPECT_EQ(succeed(draw + " --cull back --scissor 1,0,1,2"), "afAF");
  EXPECT_EQ(succeed(draw + " --viewport 0,1,2,1 --blend one,one,reverse-subtract"), "ac;=");
  EXPECT_EQ(succeed(draw + " --write-mask gba"), "acAC");
  expectFailure(attempt(draw + " --vertices 3"), {"has the index 3", "last vertex is 2"});
  expectFailure(attempt(draw + " --blend one,half"), {"'half'", "one-minus-src-alpha"});
}

TEST_F(RunStill, HelpShowsExamplesAndDescribeListsNeeds) {
  EXPECT_THAT(succeed("--help"), HasSubstr("-i in.mp4 -o out.mp4"));
  EXPECT_THAT(succeed("--list-devices"), testing::StartsWith("0: "));
  EXPECT_THAT(succeed("add.comp --describe"), HasSubstr("r8 image2D, read and written"));
}

// The sun is the brightest spot of the sky, and the knot covers the left of the lake.
TEST_F(RunStill, TheDemoDrawsItsScene) {
  RunResult result = shell("'" + sourcePath("shaders/demo") + R"(' "${0%/*}" demo.png 160x90)");
  ASSERT_EQ(result.status, 0) << result.err;
  const render::Frame picture = render::readPicture(folder.path("demo.png"));
  auto at = [&](int x, int y, int channel) {
    return int(picture.bytes()[4 * (160 * y + x) + channel]);
  };
  EXPECT_GT(at(112, 37, 1), 240);
  EXPECT_GT(at(2, 2, 2), at(2, 2, 0));
  EXPECT_GT(at(60, 38, 1), 2 * at(60, 38, 0)); // its green part
}

} // namespace
} // namespace glslcl::test
