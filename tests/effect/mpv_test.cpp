// mpv's user shaders: each directive, and the pipeline around the hooks.
#include "fixture.h"

namespace glslcl::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using Mpv = EffectTest;
using MpvText = EffectTest;

std::string hook(const std::string &point, const std::string &directives,
                 const std::string &value) {
  return "//!HOOK " + point + "\n//!BIND HOOKED\n" + directives + "vec4 hook() { return " + value +
         "; }\n";
}

TEST_F(Mpv, HooksRunInThePipelinesOrderAndThenInTheFilesOrder) {
  const std::string here = "HOOKED_tex(HOOKED_pos)";
  files["a.glsl"] = hook("OUTPUT", "", here + " + 1 / 255.0") + hook("MAIN", "", here + " * 2");
  files["b.glsl"] = hook("MAIN", "", here + " + 5 / 255.0") + hook("RGB", "", here + " * 3");
  EXPECT_THAT(
      channelOf(onOpenGl(effect::load({"a.glsl", "b.glsl"}, options), {{greys(2, {10, 20})}})),
      ElementsAre(66, 126));
}

TEST_F(Mpv, WhenSkipsAPassAndThoseThatBindWhatItSaves) {
  const effect::Graph graph = load(
      "a.hook",
      hook("MAIN", "//!SAVE BIG\n//!WIDTH HOOKED.w 2 *\n//!WHEN OUTPUT.w MAIN.w >\n", "vec4(0.2)") +
          hook("MAIN", "//!BIND BIG\n//!WIDTH BIG.w\n", "BIG_tex(BIG_pos) + BIG_size.x / 255"));
  const effect::Pixels input = greys(2, {10, 20});
  EXPECT_THAT(channelOf(onOpenGl(graph, {{input}})), ElementsAre(10, 20));
  EXPECT_THAT(channelOf(onBoth(graph, {{input}, {4, 1}})), ElementsAre(55, 55, 55, 55));
}

TEST_F(Mpv, TheScalerUndoesAnOffsetUnlessAPassAligns) {
  const std::string shift = hook("MAIN", "//!OFFSET 1 0\n", "HOOKED_texOff(vec2(-1, 0))");
  const Run run = {{greys(4, {10, 40, 90, 90})}};
  EXPECT_THAT(channelOf(onOpenGl(load("a.hook", shift), run)), ElementsAre(10, 40, 90, 90));
  const std::string align =
      hook("MAIN", "//!OFFSET ALIGN\n", "HOOKED_tex(HOOKED_pos) + HOOKED_off.x / 255");
  EXPECT_THAT(channelOf(onOpenGl(load("a.hook", shift + align), run)), ElementsAre(11, 41, 91, 91));
}

TEST_F(Mpv, TheScalerIsSharperThanBilinearAndAveragesWhenItShrinks) {
  const std::string nothing = hook("MAIN", "//!WHEN 0\n", "vec4(0)");
  const Run edge = {{greys(6, {50, 50, 50, 150, 150, 150})}, {12, 1}};
  EXPECT_THAT(channelOf(onBoth(load("a.hook", nothing), edge)),
              ElementsAre(50, 51, 52, 45, 40, 72, 128, 159, 155, 148, 149, 150));
  Codes stripes(36);
  for (size_t x = 0; x < stripes.size(); x += 3)
    stripes[x] = 240;
  EXPECT_EQ(channelOf(onOpenGl(load("a.hook", nothing), {{greys(36, stripes)}, {12, 1}}))[6], 80);
  options.scaler = effect::Scaler::Bilinear;
  EXPECT_EQ(channelOf(onOpenGl(load("a.hook", nothing), edge))[5], 75);
}

TEST_F(Mpv, LumaAndChromaHooksWorkOnAnRgbPicture) {
  effect::Pixels red = greys(1, {0});
  red.texels[0] = std::byte{100};
  red.texels[3] = std::byte{77};
  const effect::Pixels lighter =
      onOpenGl(load("a.hook", hook("LUMA", "", "HOOKED_tex(HOOKED_pos) + 0.2")), {{red}});
  EXPECT_THAT(lighter.texels,
              ElementsAre(std::byte{151}, std::byte{51}, std::byte{51}, std::byte{77}));
  const effect::Pixels grey =
      onOpenGl(load("a.hook", hook("CHROMA", "", "vec4(128 / 255.0)")), {{red}});
  EXPECT_THAT(channelOf(grey, 2), ElementsAre(21)); // BT.709 weighs red by 0.2126
  const std::string both = hook("LUMA\n//!HOOK RGB", "", "HOOKED_tex(HOOKED_pos) * 2");
  EXPECT_THAT(channelOf(onOpenGl(load("a.hook", both + hook("LUMA", "", "HOOKED_tex(HOOKED_pos)")),
                                 {{red}})),
              ElementsAre(200));
}

TEST_F(Mpv, LinearHooksSeeLinearLight) {
  EXPECT_THAT(channelOf(onOpenGl(load("a.hook", hook("LINEAR", "", "HOOKED_tex(HOOKED_pos) * 0.5")),
                                 {{greys(1, {255})}})),
              ElementsAre(187));
  EXPECT_THAT(channelOf(onOpenGl(load("a.hook", hook("SIGMOID", "", "HOOKED_tex(HOOKED_pos)")),
                                 {{greys(2, {30, 200})}})),
              ElementsAre(30, 200));
}

TEST_F(Mpv, TexturesTakeFloatsHalvesAndThreeChannels) {
  const auto texture = [&](const std::string &format, const std::string &data) {
    return channelOf(
        onOpenGl(load("a.hook", hook("MAIN", "//!BIND T\n", "texture(T, vec2(1.75, 0.5)).gaaa") +
                                    "//!TEXTURE T\n//!SIZE 2 1\n//!BORDER REPEAT\n//!FORMAT " +
                                    format + '\n' + data),
                 {{greys(1, {0})}}));
  };
  EXPECT_THAT(texture("rgb8", "010203\n040506"), ElementsAre(5));
  EXPECT_THAT(texture("rg16hf", "0000 0000 0000 0034"), ElementsAre(64));
  EXPECT_THAT(texture("rg16f", "00000000 00000000 00000000 0000803e"), ElementsAre(64));
}

TEST_F(Mpv, ComputePassesKeepStorageFromFrameToFrame) {
  const effect::Graph graph = load("a.hook", R"(//!BUFFER STATE
//!VAR uint groups
//!STORAGE

//!BUFFER STEP
//!VAR float size
0000803f

//!HOOK MAIN
//!BIND STATE
//!BIND STEP
//!COMPUTE 2 1 1 1
void hook() {
  float count = size * (atomicAdd(groups, 1u) / 2u);
  for (int x = 0; x < 2; ++x)
    imageStore(out_image, ivec2(2 * gl_WorkGroupID.x + x, 0), vec4(10 * count + x) / 255);
})");
  EXPECT_THAT(channelOf(onBoth(graph, {{greys(3, {0, 0, 0})}, {}, 3})), ElementsAre(20, 21, 20));
}

TEST_F(Mpv, ParametersAreUniformsMacrosOrChoices) {
  effect::Graph graph = load("a.hook", R"(//!PARAM gain
//!DESC How much
//!TYPE CONSTANT float
//!MAXIMUM 9
1.5

//!PARAM mode
//!TYPE ENUM DEFINE
OFF
ON

//!HOOK MAIN
//!BIND HOOKED
//!WHEN gain 8 <
vec4 hook() {
#if mode == ON
  return HOOKED_tex(HOOKED_pos) * gain;
#endif
  return vec4(0);
})");
  EXPECT_EQ(graph.parameters.at(0).label, "How much");
  const Run run = {{greys(1, {20})}};
  EXPECT_THAT(channelOf(onOpenGl(graph, run)), Each(0));
  effect::setParameter(graph, "mode", {effect::choiceOf(graph, "mode", "ON")});
  EXPECT_THAT(channelOf(onOpenGl(graph, run)), Each(30));
  effect::setParameter(graph, "gain", {8});
  EXPECT_THAT(channelOf(onOpenGl(graph, run)), Each(20));
}

TEST_F(Mpv, TheSourcesSizeAndOffsetFollowAPrescalerInAnotherFile) {
  files["a.hook"] = hook("LUMA", "//!WIDTH HOOKED.w 3 *\n//!OFFSET 0.5 0\n", "vec4(0.5)");
  files["b.hook"] = hook("POSTKERNEL", "//!WHEN NATIVE_CROPPED.w POSTKERNEL.w >\n",
                         "vec4(input_size.x, 10 * tex_offset.x, 0, 0) / 255");
  const effect::Pixels result =
      onOpenGl(effect::load({"a.hook:b.hook"}, options), {{greys(2, {0, 0})}, {4, 1}});
  EXPECT_THAT(channelOf(result, 0), Each(6));
  EXPECT_THAT(channelOf(result, 1), Each(5));
}

TEST_F(Mpv, AFileSeesAPointAsItsOwnHooksLeftIt) {
  files["a.hook"] =
      hook("MAINPRESUB", "//!WHEN MAIN.w\n", "MAIN_tex(MAIN_pos) * 2") +
      hook("OUTPUT", "//!BIND MAINPRESUB\n", "MAINPRESUB_texOff(0) + HOOKED_texOff(0)");
  files["b.hook"] = hook("MAIN", "", "HOOKED_texOff(0) * 3");
  EXPECT_THAT(channelOf(onOpenGl(effect::load({"a.hook", "b.hook"}, options), {{greys(1, {10})}})),
              ElementsAre(20 + 60));
}

TEST_F(Mpv, BindingAPointGivesWhatHookingItWould) {
  EXPECT_THAT(
      channelOf(onOpenGl(load("a.hook", hook("OUTPUT", "//!BIND LINEAR\n", "LINEAR_texOff(0)")),
                         {{greys(1, {188})}})),
      ElementsAre(128));
  options.planes = {.subsampling = {1, 1}};
  const effect::Pixels native =
      onOpenGl(load("a.hook", hook("OUTPUT", "//!BIND NATIVE\n", "NATIVE_texOff(0)")),
               {{greys(1, {101}), greys(1, {95}), greys(1, {187})}});
  EXPECT_THAT(native.texels,
              ElementsAre(std::byte{101}, std::byte{95}, std::byte{187}, testing::_));
}

TEST_F(Mpv, LinearizeUsesTheFramesCurve) {
  using enum effect::Transfer;
  const auto through = [&](const std::string &value) {
    return channelOf(onOpenGl(load("a.hook", hook("MAIN", "", value)), {{greys(1, {0})}}))[0];
  };
  for (const auto &[transfer, code] :
       {std::pair{Bt709, 55}, {Srgb, 55}, {Gamma28, 37}, {Pq, 116}, {Hlg, 64}}) {
    options.colour.transfer = transfer;
    EXPECT_EQ(through("linearize(vec4(0.5))"), code) << int(transfer);
    EXPECT_EQ(through("delinearize(linearize(vec4(0.8, 0.1, 0.3, 1)))"), 204) << int(transfer);
  }
  const std::string own = "//!HOOK MAIN\nvec4 linearize(vec4 c) { return c / 5; }\n"
                          "vec4 hook() { return linearize(vec4(1)); }";
  EXPECT_THAT(channelOf(onOpenGl(load("a.hook", own), {{greys(1, {0})}})), ElementsAre(51));
}

TEST_F(MpvText, ThePlayerFillsInSomeParameters) {
  std::string text;
  for (const char *name :
       {"PTS", "max_cll", "max_luma", "chroma_offset_x", "chroma_offset_y", "own"})
    text += "//!PARAM " + std::string(name) + "\n//!TYPE float\n7\n";
  options.planes.emplace();
  options.colour = {.transfer = effect::Transfer::Hlg, .maxCll = 800};
  const effect::Graph graph = load("a.hook", text + hook("MAIN", "", "vec4(0)"));
  EXPECT_EQ(graph.parameters.at(0).follows, effect::Term::Time);
  std::vector<double> values;
  for (const effect::Parameter &parameter : std::span(graph.parameters).subspan(1))
    values.push_back(parameter.value[0]);
  EXPECT_THAT(values, ElementsAre(800, 1000, -0.5, 0, 7));
  EXPECT_THROW(effect::choiceOf(graph, "own", "ON"), Error);
}

TEST_F(Mpv, AParameterThatFollowsTheClockMovesMacrosConditionsAndSizes) {
  effect::Graph graph =
      load("a.hook", "//!PARAM n\n//!TYPE DEFINE\n0\n" +
                         hook("MAIN", "//!WHEN n\n//!WIDTH n 1 +\n//!SAVE N\n", "vec4(n)") +
                         hook("MAIN", "//!BIND N\n", "(N_texOff(0) * 10 + N_size.x) / 255"));
  graph.parameters.at(0).follows = effect::Term::Time;
  const effect::Executor executor(device(), graph);
  const Image input = reference::imageOf(device(), greys(1, {99}));
  const auto at = [&](double time) {
    return channelOf(reference::pixelsOf(executor.apply({input}, {.time = time})))[0];
  };
  EXPECT_EQ(at(0.5), 99);
  EXPECT_EQ(at(1.5), 12);
  EXPECT_EQ(at(2), 23);
  executor.setParameter("n", {0});
  EXPECT_EQ(at(2), 99);
  executor.resetParameter("n");
  EXPECT_EQ(at(2), 23);
}

TEST_F(Mpv, WhatAHookLeavesUnwrittenIsBlack) {
  for (const char *code : {"vec4 hook() { if (HOOKED_texOff(0).r < 0.5) discard; return vec4(1); }",
                           "//!COMPUTE 1 1\nvoid hook() { if (HOOKED_texOff(0).r > 0.5) "
                           "imageStore(out_image, ivec2(0), vec4(1)); }"}) {
    const effect::Executor executor(
        device(), load("a.hook", "//!HOOK MAIN\n//!BIND HOOKED\n" + std::string(code)));
    for (const int grey : {255, 0})
      EXPECT_THAT(channelOf(reference::pixelsOf(
                      executor.apply({reference::imageOf(device(), greys(1, {grey}))}))),
                  ElementsAre(grey));
  }
}

TEST_F(MpvText, FaultsGiveTheUsersOwnLine) {
  const std::pair<std::string, const char *> cases[] = {
      {"\n//!HOOK MAIN\n//!WIDHT 2\n", "a.hook:3: error: '//!WIDHT' is not a directive"},
      {"//!HOOK MAIN\n//!WHEN 1 +\n", "a.hook:2: error: the expression must be in reverse Polish"},
      {"//!HOOK MAIN\n//!WIDTH wide\n", "a.hook:2: error: 'wide' is not a number"},
      {"//!HOOK MAIN\n//!COMPUTE 0 8\n", "a.hook:2: error: COMPUTE needs 2 to 4 whole numbers"},
      {"//!TEXTURE T\n//!SIZE 60000 60000\n//!FORMAT r8\n00",
       "a.hook:1: error: the texture's SIZE"},
      {"//!TEXTURE T\n//!SIZE 1\n//!FORMAT r8\n\n0g",
       "a.hook:5: error: the data must be hexadecimal"},
      {"//!BUFFER B\n//!VAR flaot x\n", "a.hook:2:1: error"},
      {"\xef\xbb\xbf// \xe9\r\n//!HOOK MAIN\r\nvec4 hook() {\r\n  return oops;\r\n}",
       "a.hook:4:10: error"},
      {"void main() {}", "needs a line such as //!HOOK MAIN"}};
  for (const auto &[text, message] : cases)
    EXPECT_THAT(failureOf("a.hook", text), HasSubstr(message));
  EXPECT_THAT(load("a.hook", hook("MAIN", "//!BIND NONE\n", "vec4(0)")).warnings,
              ElementsAre(HasSubstr("a.hook:3: no earlier pass saves 'NONE'")));
}

} // namespace
} // namespace glslcl::test
