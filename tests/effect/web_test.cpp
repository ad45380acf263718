// The formats whose y points up: ISF, Shadertoy and gl-transitions.
#include "fixture.h"

namespace glslcl::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using Isf = EffectTest;
using IsfText = EffectTest;
using Shadertoy = EffectTest;
using ShadertoyText = EffectTest;
using Transition = EffectTest;
using TransitionText = EffectTest;

std::string isf(const std::string &header, const std::string &colour) {
  return "/*{" + header + "}*/\nvoid main() { gl_FragColor = " + colour + "; }";
}

TEST_F(Isf, InputsOfEveryTypeAndImportedPictures) {
  files["fx/stripes.png"] = "\x01\x02";
  const effect::Graph graph = load(
      "fx/a.fs",
      isf(R"("IMPORTED": {"stripes": {"PATH": "stripes.png"}}, "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"}, {"NAME": "on", "TYPE": "bool", "DEFAULT": true},
    {"NAME": "tick", "TYPE": "event"}, {"NAME": "sound", "TYPE": "audioFFT"},
    {"NAME": "mode", "TYPE": "long", "VALUES": [3, 4], "LABELS": ["a", "b"]},
    {"NAME": "gain", "TYPE": "float", "MIN": 0, "MAX": 10}, {"NAME": "at", "TYPE": "point2D", "DEFAULT": [0.5, 1.5]},
    {"NAME": "tint", "TYPE": "color", "DEFAULT": [0, 0.2, 0, 1]},])",
          R"(tint + vec4(IMG_THIS_PIXEL(inputImage).r + IMG_THIS_NORM_PIXEL(stripes).r + IMG_NORM_PIXEL(sound, at).r, 0,
  IMG_PIXEL(inputImage, at).r + (on && !tick ? float(mode) * gain + IMG_SIZE(stripes).y : 0.0) / 255.0, 0))"));
  const effect::Pixels result = onOpenGl(graph, {{greys(1, {10, 20})}});
  EXPECT_THAT(channelOf(result, 0), ElementsAre(11, 22));
  EXPECT_THAT(channelOf(result, 1), Each(51));
  EXPECT_THAT(channelOf(result, 2), Each(10 + 15 + 2));
}

TEST_F(Isf, PassesHaveSizesAndMayPersistAsFloats) {
  const std::string colour =
      R"(PASSINDEX == 0 ? IMG_THIS_PIXEL(sum) + RENDERSIZE.x : IMG_THIS_PIXEL(sum) / 255.0)";
  const std::string input = R"("INPUTS": [{"NAME": "k", "TYPE": "float", "DEFAULT": 3}], )";
  const Run run = {{}, {8, 1}, 3};
  EXPECT_THAT(
      channelOf(onBoth(
          load("a.fs",
               isf(input + R"j("PASSES": [{"TARGET": "sum", "PERSISTENT": true, "FLOAT": true,
    "WIDTH": "max(floor($WIDTH / $k) * 2 + 1, 1.0)"}, {}])j",
                   colour)),
          run)),
      Each(15));
  EXPECT_THAT(
      channelOf(onOpenGl(
          load("a.fs", isf(R"("PASSES": [{"TARGET": "sum", "FLOAT": 1}, {}])", colour)), run)),
      Each(8));
  // Version 1 lists what persists by itself.
  EXPECT_THAT(channelOf(onOpenGl(
                  load("a.fs", isf(R"("PERSISTENT_BUFFERS": {"sum": {"WIDTH": 2, "FLOAT": true}},
    "PASSES": [{"TARGET": "sum"}, {}])",
                                   colour)),
                  run)),
              Each(6));
}

TEST_F(Isf, AVertexShaderBesideItMayMoveTheQuad) {
  files["a.vs"] = "varying float shade;\nvoid main() { isf_vertShaderInit(); shade = 0.2; "
                  "gl_Position.y += 1.0; }";
  const effect::Graph graph =
      load("a.fs", "/*{}*/\nvarying float shade;\nvoid main() { gl_FragColor = vec4(shade); }");
  EXPECT_THAT(channelOf(onBoth(graph, {{}, {1, 2}})), ElementsAre(51, 0));
}

TEST_F(Isf, ABiasIsAcceptedAndNoTimePassesBeforeTheFirstFrame) {
  const effect::Graph graph =
      load("a.fs", isf(R"("INPUTS": [{"NAME": "a", "TYPE": "image"}])",
                       "IMG_PIXEL(a, vec2(0.5, 0.5), 1.0) + IMG_NORM_PIXEL (a, IMG_PIXEL(a, "
                       "vec2(0)).xy, 0.0) + TIMEDELTA * 6.0"));
  EXPECT_THAT(channelOf(onOpenGl(graph, {{greys(1, {10})}})), ElementsAre(20));
  EXPECT_THAT(channelOf(onOpenGl(graph, {{greys(1, {10})}, {}, 2})), ElementsAre(71));
}

TEST_F(IsfText, TransitionsSoundAndOddDefaultsAreKnown) {
  const effect::Graph graph = load("a.fs", isf(R"("INPUTS": [{"NAME": "s", "TYPE": "audio"},
    {"NAME": "endImage", "TYPE": "image"}, {"NAME": "startImage", "TYPE": "image"},
    {"NAME": "progress", "TYPE": "float", "DEFAULT": "0,5"}])",
                                               "vec4(0)"));
  EXPECT_TRUE(graph.isTransition);
  EXPECT_EQ(graph.inputs.at(0).name, "startImage");
  EXPECT_EQ(graph.inputs.at(2).sound, effect::Input::Wave);
  EXPECT_THAT(graph.parameters.at(0).value, ElementsAre(0.5));
  EXPECT_THAT(graph.warnings,
              ElementsAre(HasSubstr("a.fs:3: the DEFAULT of 'progress' has '0,5'")));
  const effect::Graph filter = load(
      "b.fs", isf(R"("INPUTS": [{"NAME": "a", "TYPE": "image"}, {"NAME": "b", "TYPE": "image"}])",
                  "vec4(0)"));
  EXPECT_FALSE(filter.isTransition);
  const effect::Graph both = effect::chain(graph, filter);
  EXPECT_TRUE(both.isTransition);
  EXPECT_EQ(both.inputs.back().name, "s");
}

TEST_F(IsfText, FaultsGiveTheUsersOwnLine) {
  EXPECT_THAT(failureOf("a.fs", "\n/*{\n\"INPUTS\" 3}*/"),
              HasSubstr("a.fs:3: error: this is not valid JSON"));
  EXPECT_THAT(
      failureOf("a.fs", isf("\"INPUTS\": [\n{\"NAME\": \"a\", \"TYPE\": \"flaot\"}]", "vec4(0)")),
      HasSubstr("a.fs:2: error: 'flaot' is not a TYPE"));
  EXPECT_THAT(
      failureOf("a.fs", isf(R"("PASSES": [{"TARGET": "t", "WIDTH": "$WIDTH / (2"}])", "vec4(0)")),
      HasSubstr("lacks a ')'"));
  EXPECT_THAT(failureOf("a.fs", isf("\"a\":" + std::string(9999, '['), "vec4(0)")),
              HasSubstr("nests too deeply"));
  EXPECT_THAT(failureOf("a.fs", isf("", "oops")), HasSubstr("a.fs:2:30: error"));
}

std::string image(const std::string &colour) {
  return "void mainImage(out vec4 c, in vec2 p) { vec2 uv = p / iResolution.xy; c = " + colour +
         "; }";
}

TEST_F(Shadertoy, BuffersKeepAlphaAndReadThePreviousFrameInBothSpellings) {
  const auto exported = [](const std::string &type, const std::string &a, const std::string &b) {
    const auto input = [&](const std::string &id) {
      return R"("inputs": [{"channel": 1, ")" + type + R"(": "buffer", "id": )" + id + "}]";
    };
    const std::string next = image("texture(iChannel1, uv) + kStep");
    return R"({"renderpass": [{"type": "image", "code": ")" +
           image("texture(iChannel1, uv).aaaa / 255.0") + "\", " + input(b) +
           R"(}, {"type": "buffer", "outputs": [{"id": )" + b + R"(}], "code": ")" + next + "\", " +
           input(a) + R"(}, {"type": "buffer", "outputs": [{"id": )" + a + R"(}], "code": ")" +
           next + "\", " + input(b) +
           R"(}, {"type": "sound"}, {"type": "common", "code": "const float kStep = 2.0;"}]})";
  };
  const effect::Graph site = load("a.json", exported("type", "\"4dXGR8\"", "\"XsXGR8\""));
  EXPECT_THAT(channelOf(onBoth(site, {{}, {1, 1}, 3})), Each(12));
  EXPECT_THAT(site.warnings, ElementsAre(HasSubstr("Sound tab is skipped")));
  EXPECT_THAT(
      channelOf(onOpenGl(load("a.json", "{\"Shader\": " + exported("ctype", "257", "258") + '}'),
                         {{}, {1, 1}, 3})),
      Each(12));
}

TEST_F(Shadertoy, ACubeMapPassKnowsItsDirections) {
  files["cube.glsl"] = "void mainCubemap(out vec4 c, vec2 p, vec3 o, vec3 d) { c = vec4(abs(d) * "
                       "step(0.0, d), 1); }";
  options.tabs = {{"cube", "cube.glsl"}};
  options.channels = {{"0", "cube"}};
  const effect::Graph graph =
      load("a.glsl",
           "const vec3 d[6] = vec3[](vec3(4, 3, 0), vec3(-4, 3, 0), vec3(3, 4, 0), vec3(3, -4, 0), "
           "vec3(3, 0, 4), vec3(3, 0, -4));\n" +
               image("texture(iChannel0, d[int(p.x)])"));
  const effect::Pixels result = onBoth(graph, {{}, {6, 1}});
  EXPECT_THAT(channelOf(result, 0), ElementsAre(204, 0, 153, 153, 153, 153));
  EXPECT_THAT(channelOf(result, 1), ElementsAre(153, 153, 204, 0, 0, 0));
}

TEST_F(Shadertoy, ChannelsTakePicturesVolumesSilenceOrBlack) {
  files["v.bin"] = std::string("BIN\n\1\0\0\0\1\0\0\0\2\0\0\0\1\0\0\0\x05\x07", 22);
  options.channels = {{"1", "volume:v.bin,nearest"}, {"2", "sound"}};
  const effect::Graph graph =
      load("a.glsl", image(R"(vec4(texture(iChannel0, uv).r + texture(iChannel3, uv).r,
    texture(iChannel1, vec3(0, 0, 0.9)).r + iCh1.size.z / 255.0, texelFetch(iChannel2, ivec2(9, 1), 0).r + p.y * 2.0 / 255.0, 0))"));
  const effect::Pixels result = onOpenGl(graph, {{greys(1, {10, 20})}});
  EXPECT_THAT(channelOf(result, 0), ElementsAre(10, 20));
  EXPECT_THAT(channelOf(result, 1), Each(9));
  EXPECT_THAT(channelOf(result, 2), ElementsAre(131, 129));
  EXPECT_THAT(channelOf(result, 3), Each(255));
}

TEST_F(Shadertoy, MainImageMayBeRedefinedAndAssertionsShow) {
  const std::string twice =
      "#define mainImage once(out vec4, vec2); void mainImage(out vec4 c, vec2 p) "
      "{ once(c, p); c *= 2.0; st_assert(p.x < 1.0, 1); } void once\n";
  const effect::Pixels result = onOpenGl(load("a.glsl", twice + image("vec4(0.2)")), {{}, {2, 1}});
  EXPECT_THAT(channelOf(result, 0), ElementsAre(102, 0));
  EXPECT_THAT(channelOf(result, 1), ElementsAre(102, 255));
}

TEST_F(Shadertoy, AChannelsResolutionIsZeroUntilItIsGiven) {
  const effect::Graph graph =
      load("a.glsl",
           image("vec4(iChannelResolution[0].yz + 10.0 * iChannelResolution[1].yz, 0, 0) / 255.0"));
  EXPECT_THAT(channelOf(onBoth(graph, {{}, {1, 1}})), Each(0));
  const effect::Pixels given = onBoth(graph, {{greys(1, {1, 2, 3})}, {1, 1}});
  EXPECT_THAT(channelOf(given, 0), Each(3));
  EXPECT_THAT(channelOf(given, 1), Each(1));
}

TEST_F(Shadertoy, ALooseFileMayBeDesktopGlslForATerminal) {
  effect::Graph graph =
      load("a.glsl", "uniform float gain = 0.2;\nconst float steps[2] = {0, 1};\n" +
                         image("iCurrentCursor + gain * steps[1]"));
  EXPECT_THAT(channelOf(onOpenGl(graph, {{}, {1, 1}})), Each(51));
  effect::setParameter(graph, "iCurrentCursor", {0.2, 0, 0, 0});
  EXPECT_THAT(channelOf(onOpenGl(graph, {{}, {1, 1}})), Each(102));
  EXPECT_THAT(failureOf("a.glsl", "const float one = 1;\n" + image("oops")),
              testing::StartsWith("a.glsl:2:"));
}

TEST_F(ShadertoyText, MissingMediaGetStandInsUnlessTheFolderHasThem) {
  const std::string text = R"({"renderpass": [{"type": "image", "name": "Image", "code": ")" +
                           image("vec4(0)") + R"(", "inputs": [
    {"channel": 0, "type": "texture", "id": "Xsf3zn", "filepath": "/media/a/noise.png"},
    {"channel": 1.0, "type": "cubemap", "id": "x", "filepath": "/media/a/sky.png"}]}]})";
  const effect::Graph bare = load("a.json", text);
  EXPECT_EQ(bare.inputs.at(0).standIn, "generated noise for Shadertoy's 'noise.png'");
  EXPECT_THAT(bare.warnings, ElementsAre(HasSubstr("iChannel1 shows a generated sky")));
  options.mediaFolder = "media";
  for (const char *name : {"noise", "sky", "sky_1", "sky_2", "sky_3", "sky_4", "sky_5"})
    files["media/" + std::string(name) + ".png"] = "\x01";
  const effect::Graph full = load("a.json", text);
  EXPECT_EQ(full.inputs.at(0).standIn, "");
  EXPECT_THAT(full.warnings, testing::IsEmpty());
  EXPECT_THAT(
      failureOf("a.json",
                R"({"renderpass": [{"type": "image", "name": "Image", "code": "\n oops"}]})"),
      HasSubstr("a.json (Image):2:"));
  EXPECT_THAT(failureOf("a.json", "{}"), HasSubstr("not a Shadertoy export"));
}

TEST_F(Transition, FollowsTheProgressAndTakesExtraTextures) {
  const effect::Graph graph = load("a.glsl", R"(uniform sampler2D mask;
vec4 transition(vec2 uv) { return (uv.y < progress ? getToColor(uv) : getFromColor(uv)) + texture2D(mask, uv); })");
  EXPECT_THAT(
      channelOf(onOpenGl(graph, {{greys(1, {10, 20}), greys(1, {30, 40}), greys(1, {1, 2})}})),
      ElementsAre(11, 42));
}

TEST_F(TransitionText, CommentedDefaultsAreGlsl) {
  const effect::Graph graph = load("a.glsl", R"(#define HALF 0.5
uniform float a; // = 1.0/5.0
uniform vec2 b /* = vec2(1., 2) * HALF */,
  c; // = vec2(3.0);
uniform
  int d
  ; // = 2 + 2 (the count)
#if 1
uniform float e;
// = 7.0 - how far it goes
#else
uniform float e; // = 8.0
#endif
/* uniform int d; // = 9 */
uniform bool f;
vec4 transition(vec2 uv) { return vec4(0); } // = 1)");
  std::map<std::string, std::vector<double>> values;
  for (const effect::Parameter &parameter : graph.parameters)
    values[parameter.name] = parameter.value;
  EXPECT_EQ(values, (decltype(values){{"progress", {0}},
                                      {"a", {0.2F}},
                                      {"b", {0.5, 1}},
                                      {"c", {3, 3}},
                                      {"d", {4}},
                                      {"e", {7}},
                                      {"f", {0}}}));
  EXPECT_THAT(
      failureOf("a.glsl",
                "\nuniform float k; // = 1.0 / n\nvec4 transition(vec2 p) { return vec4(k); }"),
      HasSubstr("a.glsl:2: error: the commented default of 'k'"));
}

} // namespace
} // namespace glslcl::test
