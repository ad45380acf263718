// libretro's presets, and its .glsl and .slang shaders.
#include "fixture.h"

namespace glslcl::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using Libretro = EffectTest;
using LibretroText = EffectTest;

std::string glslShader(const std::string &declarations, const std::string &colour) {
  return declarations + R"(
varying vec2 uv;
#ifdef VERTEX
attribute vec4 VertexCoord, TexCoord;
uniform mat4 MVPMatrix;
void main() { gl_Position = MVPMatrix * VertexCoord; uv = TexCoord.xy; }
#elif defined(FRAGMENT)
uniform sampler2D Texture;
void main() { gl_FragColor = )" +
         colour + "; }\n#endif\n";
}

std::string slangShader(const std::string &declarations, const std::string &members,
                        const std::string &colour) {
  return "#version 450\n" + declarations + R"(
layout(set = 0, binding = 0) uniform Global { mat4 MVP; } global;
layout(push_constant) uniform Push { uint FrameCount; )" +
         members + R"( } params;
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() { gl_Position = global.MVP * Position; uv = TexCoord; }
#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 FragColor;
layout(set = 0, binding = 1) uniform sampler2D Source;
void main() { FragColor = )" +
         colour + "; }\n";
}

TEST_F(Libretro, ASingleShaderIsUprightAndOpaqueAndHasItsParameters) {
  const std::string gain = "#pragma parameter GAIN \"How much\" 2.0 0.0 4.0 0.5\n";
  const Run run = {{greys(1, {10, 20})}, {1, 4}};
  for (const effect::Graph &graph :
       {load("a.glsl", glslShader(gain + "uniform float GAIN;",
                                  "vec4(texture2D(Texture, uv).rgb * GAIN, 0)")),
        load("a.slang",
             slangShader(gain, "float GAIN;", "vec4(texture(Source, uv).rgb * params.GAIN, 0)"))}) {
    const effect::Pixels result = onBoth(graph, run);
    EXPECT_THAT(channelOf(result), ElementsAre(20, 20, 40, 40));
    EXPECT_THAT(channelOf(result, 3), Each(255));
    EXPECT_THAT(graph.parameters.at(0).maximum, ElementsAre(4));
  }
  // On OpenGL's screen, y points up.
  EXPECT_THAT(channelOf(onOpenGl(
                  load("a.glsl", glslShader("", "vec4(gl_FragCoord.y * 2.0 / 255.0)")), run)),
              ElementsAre(7, 5, 3, 1));
}

TEST_F(Libretro, ScaleTypesAliasesAndEarlierPasses) {
  files["s/size.glsl"] = glslShader("uniform vec2 OutputSize;", "vec4(OutputSize, 0, 0) / 255.0");
  files["s/last.glsl"] = glslShader(
      "uniform sampler2D FirstTexture, PassPrev2Texture, OrigTexture; uniform vec2 TextureSize;",
      R"(vec4(texture2D(FirstTexture, uv).r + texture2D(OrigTexture, uv).r,
  texture2D(PassPrev2Texture, uv).g, TextureSize.x / 255.0, 1))");
  const effect::Graph graph = load("p/a.glslp", R"(shaders = "4" # four
shader0 = ..\s\size.glsl
alias0 = "First"
scale_type0 = source
scale0 = 3.0
shader1 = "../s/size.glsl"
scale_type_x1 = viewport
scale_type_y1 = absolute
scale_y1 = 7
shader2 = ../s/size.glsl
scale_type_x2 = source
scale_x2 = 2.5
shader3 = ../s/last.glsl)");
  const effect::Pixels result = onOpenGl(graph, {{greys(2, {100, 100})}, {4, 1}});
  EXPECT_EQ(channelOf(result, 0)[0], 106);
  EXPECT_EQ(channelOf(result, 1)[0], 7);
  EXPECT_EQ(channelOf(result, 2)[0], 10);
}

TEST_F(Libretro, TargetsClampUnlessTheyAreFloat) {
  files["up.slang"] = slangShader("", "", "vec4(1.5, 0.001, 0, 0)");
  files["half.slang"] = slangShader("#pragma format R16G16_SFLOAT", "", "vec4(1.5, 0.001, 0, 0)");
  files["down.slang"] = slangShader("", "", "texture(Source, uv) * vec4(0.4, 200, 0, 0)");
  const auto redAndGreen = [&](const std::string &first) {
    const effect::Pixels result =
        onOpenGl(load("a.slangp", "shaders=2\nshader1=down.slang\n" + first), {{greys(1, {0})}});
    return Codes{channelOf(result, 0)[0], channelOf(result, 1)[0]};
  };
  EXPECT_THAT(redAndGreen("shader0=up.slang"), ElementsAre(102, 0));
  EXPECT_THAT(redAndGreen("shader0=up.slang\nfloat_framebuffer0=true"), ElementsAre(153, 51));
  EXPECT_THAT(redAndGreen("shader0=up.slang\nsrgb_framebuffer0=true"), ElementsAre(102, 51));
  EXPECT_THAT(redAndGreen("shader0=half.slang"), ElementsAre(153, 51));
  EXPECT_THAT(redAndGreen("shader0=half.slang\nscale_type0=source\nsrgb_framebuffer0=true"),
              ElementsAre(102, 51));
}

TEST_F(Libretro, HistoryAndFeedbackStartBlack) {
  files["sum.slang"] =
      slangShader("#pragma name Sum\nlayout(binding = 2) uniform sampler2D SumFeedback;\n"
                  "layout(binding = 3) uniform sampler2D OriginalHistory2;",
                  "",
                  "vec4(texture(SumFeedback, uv).r + texture(OriginalHistory2, uv).r, "
                  "params.FrameCount / 255.0, 0, 0)");
  const effect::Graph graph =
      load("a.slangp", "shaders=1\nshader0=sum.slang\nscale_type0=source\nframe_count_mod0=3");
  const effect::Pixels result = onBoth(graph, {{greys(1, {10})}, {}, 5});
  EXPECT_THAT(channelOf(result, 0), ElementsAre(30));
  EXPECT_THAT(channelOf(result, 1), ElementsAre(1));
}

TEST_F(Libretro, WrapModesMipmapsAndLookUpPictures) {
  files["outside.slang"] = slangShader("", "", "texture(Source, vec2(1.25, 0.5))");
  const auto outside = [&](const std::string &mode) {
    return channelOf(
        onOpenGl(load("a.slangp", "shaders=1\nshader0=outside.slang\nwrap_mode0=" + mode),
                 {{greys(2, {10, 20})}}))[0];
  };
  EXPECT_EQ(outside(""), 0);
  EXPECT_EQ(outside("repeat"), 10);
  EXPECT_EQ(outside("clamp_to_edge"), 20);

  files["lut.png"] = "\x04\x08";
  files["mean.slang"] = slangShader(
      "layout(binding = 2) uniform sampler2D Table;", "vec4 TableSize;",
      "textureLod(Source, uv, 9) + texture(Table, vec2(0.5)) + params.TableSize.y / 255");
  const effect::Graph graph =
      load("a.slangp", "shaders=1\nshader0=mean.slang\nmipmap_input0=true\nfilter_linear0=true\n"
                       "wrap_mode0=repeat\ntextures=Table\nTable=lut.png");
  EXPECT_THAT(channelOf(onBoth(graph, {{greys(2, {10, 20, 30, 60})}})), Each(30 + 6 + 2));
}

TEST_F(LibretroText, AReferenceTakesItsOwnValuesOverTheOthers) {
  files["base/a.slang"] =
      slangShader("#include \"gains.inc\"\n#pragma include_optional \"none.inc\"", "", "vec4(0)");
  files["base/gains.inc"] = "#pragma parameter A \"\" 1 0 9\n#pragma parameter B \"\" 2 0 "
                            "9\n#pragma parameter C \"\" 3 0 9";
  files["base/a.slangp"] = "shaders = 1\nshader0 = a.slang\nA = 4\nB = 5";
  std::vector<double> values;
  for (const effect::Parameter &parameter :
       load("mine.slangp", "#reference \"base/a.slangp\"\r\nB = \"6.0\"\r\n").parameters)
    values.push_back(parameter.value.at(0));
  EXPECT_THAT(values, ElementsAre(4, 6, 3));
}

TEST_F(Libretro, FeedbackIsSampledAsItsOwnPassSays) {
  files["a.slang"] = slangShader("layout(binding = 2) uniform sampler2D PassFeedback0;", "",
                                 "texture(PassFeedback0, uv + 2) + 0.2");
  files["b.slang"] = slangShader("", "", "texture(Source, uv)");
  const auto third = [&](const std::string &mode) {
    return channelOf(
        onOpenGl(load("a.slangp", "shaders=2\nshader0=a.slang\nshader1=b.slang\n" + mode),
                 {{greys(1, {0})}, {}, 3}))[0];
  };
  EXPECT_EQ(third("wrap_mode0=clamp_to_edge"), 153);
  EXPECT_EQ(third("wrap_mode1=clamp_to_edge"), 51);
}

TEST_F(LibretroText, ANumberThatIsNotPlainIsNeverASilentZero) {
  const auto gain = [&](const std::string &numbers, const std::string &line) {
    files["a.slang"] = slangShader("#pragma parameter A \"\" " + numbers, "", "vec4(0)");
    const effect::Graph graph = load("a.slangp", "shaders=1\nshader0=a.slang\n" + line);
    return std::pair(graph.parameters.empty() ? -1 : graph.parameters[0].value[0],
                     graph.warnings.empty() ? "" : graph.warnings[0]);
  };
  using testing::Pair;
  EXPECT_THAT(gain("2 0 9", "A = 0.5f"), Pair(0.5, ""));
  EXPECT_THAT(gain("2.0, 0.0, 9.0", ""), Pair(2, ""));
  EXPECT_THAT(gain("2.0,0.0,9.0", ""), Pair(2, ""));
  EXPECT_THAT(gain("2 0 9", "A = \"0,5\""),
              Pair(0.5, HasSubstr("a.slangp:3: the parameter 'A' has '0,5'")));
  EXPECT_THAT(gain("2 0 9", "A = half"), Pair(2, HasSubstr("'half', which is no number")));
  EXPECT_THAT(gain("0,5 0,0 2,0", ""), Pair(0.5, HasSubstr("a.slang:2")));
  EXPECT_THAT(gain("half 0 9", ""), Pair(-1, HasSubstr("'half'")));
  EXPECT_THAT(gain("2 0 9", "filter_linear0 = ture").second, HasSubstr("neither true nor false"));
}

TEST_F(LibretroText, NoBreakSpacesSeparateWords) {
  const std::string pragma = "#pragma\u00a0parameter A \"\"\u00a02 0 9\n";
  EXPECT_THAT(load("a.slang", slangShader(pragma, "", "vec4(0)")).parameters.at(0).value,
              ElementsAre(2));
}

TEST_F(LibretroText, FaultsGiveTheUsersOwnLine) {
  files["b.slangp"] = "\n#reference \"a.slangp\"";
  files["bad.inc"] = "\nfloat f() { return oops; }";
  files["ok.slang"] = slangShader("", "", "vec4(0)");
  EXPECT_THAT(failureOf("a.slangp", "#reference \"b.slangp\""),
              HasSubstr("b.slangp:2: error: the references form a cycle"));
  EXPECT_THAT(failureOf("a.slangp", "shaders = 1\nshader0 = none.slang"),
              HasSubstr("a.slangp:2: error: cannot read 'none.slang'"));
  EXPECT_THAT(failureOf("a.slangp", "shaders = 2\nshader0 = ok.slang"),
              HasSubstr("a.slangp:1: error: the preset has no 'shader1'"));
  EXPECT_THAT(failureOf("a.slangp", "shaders = 99999999"),
              HasSubstr("'shaders' needs a number from 1 to 256"));
  EXPECT_THAT(failureOf("a.slangp", "shaders = 1\nshader0 = ok.slang\nscale0 = 1e9"),
              HasSubstr("a.slangp:3: error"));
  EXPECT_THAT(failureOf("a.slang", slangShader("#include \"bad.inc\"", "", "vec4(0)")),
              HasSubstr("bad.inc:2:20: error"));
  EXPECT_THAT(failureOf("a.slang", slangShader("", "", "oops")), HasSubstr("a.slang:14:27: error"));
  EXPECT_THAT(failureOf("a.slang", slangShader("layout(binding = 2) uniform sampler2D Lost;", "",
                                               "texture(Lost, uv)")),
              HasSubstr("the texture 'Lost'"));
}

} // namespace
} // namespace glslcl::test
