// Which shaders are convolutions, and what is found in them. Nothing here needs a device.
#include "compiler/program.h"
#include "opencl/convolution/kernel.h"
#include "opencl/convolution/recognize.h"
#include "support/support.h"

#include <gmock/gmock.h>

namespace glslcl::test {
namespace {

namespace conv = opencl::conv;
using testing::HasSubstr;

conv::Recognition recognized(const std::string &text) {
  const compiler::Translation translation = compiler::translate({{"layer.comp", text}}, {});
  if (translation.stages.empty())
    throw std::runtime_error(translation.diagnostics.at(0).rendered);
  const compiler::LinkedStage &stage = translation.stages[0];
  return conv::recognize(conv::plainLaunch(stage.ir, stage.interface, {37, 21}));
}

std::string goldenSource(const std::string &name) {
  return readFile(sourcePath("tests/networks/golden/" + name + ".comp"));
}

// golden/plain.comp with one piece of its text replaced.
std::string changed(const std::string &from, const std::string &to) {
  std::string text = goldenSource("plain");
  return text.replace(text.find(from), from.size(), to);
}

TEST(Recognize, Goldens) {
  for (const std::string name : {"plain", "tile"}) {
    const conv::Recognition found = recognized(goldenSource(name));
    expectGolden("networks/golden/" + name + ".txt",
                 found.convolution ? conv::print(*found.convolution, true) : found.whyNot);
  }
}

TEST(Recognize, OtherSpellingsGiveTheSameConvolution) {
  const conv::Convolution plain = recognized(goldenSource("plain")).convolution.value();
  for (const char *tap : {"textureLod(src, (vec2(q) + 0.5) / vec2(size), 0)",
                          "texelFetch(src, min(abs(max(q, 0)), size - 1), 0)",
                          "texelFetch(src, ivec2(q.x < 0 ? 0 : q.x - int(q.x == size.x), q.y), 0)"})
    EXPECT_TRUE(
        recognized(changed("texelFetch(src, clamp(q, ivec2(0), size - 1), 0)", tap)).convolution ==
        plain)
        << tap;
}

TEST(Recognize, WhatOnlyResemblesALayerIsLeftAlone) {
  const struct {
    const char *from, *to, *whyNot;
  } kCases[] = {
      {"vec4 sum", "precise vec4 sum", "precise"},
      {"clamp(q, ivec2(0), size - 1)", "(q + size) % size", "constant offset"},
      {"clamp(q, ivec2(0), size - 1)", "clamp(q, ivec2(1), size - 1)", "constant offset"},
      {"clamp(q, ivec2(0), size - 1)", "clamp(q.yx, ivec2(0), size - 1)", "constant offset"},
      {"ivec2(i - 1, 0)", "ivec2(i - 1 + int(p.x == 30), 0)", "constant offset"},
      {"ivec2(i - 1, 0)", "ivec2(7 * i, 0)", "constant offset"},
      {"ivec2(i - 1, 0)", "ivec2(sum.xy)", "more than texels"},
      {"weights[i]", "weights[(i + p.x) % 3]", "more than texels"},
      {"sum += ", "sum += float(p.y) * ", "more than texels"},
      {"sum += ", "sum = sum * sum + ", "one weighted sum"},
      {"max(sum, 0.0)", "sum * sum.x", "one weighted sum"},
      {"max(sum, 0.0)", "sin(sum * 4000.0)", "hashes"},
      {"max(sum, 0.0)", "fract(sum)", "pointwise work"},
      {"max(sum, 0.0)", "step(0.5, sum)", "jumps"},
      {"max(sum, 0.0)", "mix(sum, vec4(1), greaterThan(sum, vec4(0)))", "jumps"},
      {"imageStore", "if (p.x != 20) imageStore", "regular grid"},
      {"imageStore", "if (sum.x > 0) imageStore", "only some"},
      {"imageStore(dst, p", "imageStore(dst, size - 1 - p", "regular grid"},
      {"max(sum, 0.0)", "sum + imageLoad(dst, p)", "read and written"},
      {"weights[i] *", "weights[i][0] *", "few weights"},
  };
  for (const auto &[from, to, whyNot] : kCases)
    EXPECT_THAT(recognized(changed(from, to)).whyNot, HasSubstr(whyNot)) << to;
}

TEST(Recognize, TheCompilerRemarksOnALayer) {
  const auto remarksOn = [](const std::string &text) {
    CompileOptions options;
    options.optimize = true;
    return compile({{"layer.comp", text}}, options).remarks;
  };
  const auto namesIt = testing::Contains(HasSubstr("3x1 convolution of 4 channels to 4"));
  EXPECT_THAT(remarksOn(goldenSource("plain")), namesIt);
  EXPECT_THAT(remarksOn(changed("max(sum, 0.0)", "fract(sum)")), testing::Not(namesIt));
}

TEST(Recognize, TheVerifierRefusesWhatAKernelCouldNotRun) {
  const conv::Convolution plain = recognized(goldenSource("plain")).convolution.value();
  const auto faultOf = [&](auto change) {
    conv::Convolution copy = plain;
    change(copy);
    return conv::verify(copy).value_or("none");
  };
  EXPECT_EQ(faultOf([](auto &) {}), "none");
  EXPECT_THAT(faultOf([](auto &it) { ++it.size[0]; }), HasSubstr("does not fit"));
  EXPECT_THAT(faultOf([](auto &it) { it.outputs.pop_back(); }), HasSubstr("do not match"));
  EXPECT_THAT(faultOf([](auto &it) { it.inputs.pop_back(); }), HasSubstr("has no input"));
  EXPECT_THAT(faultOf([](auto &it) { it.inputs[0][0].index = 4; }), HasSubstr("formula"));
  EXPECT_THAT(faultOf([](auto &it) { it.targets.push_back(it.targets[0]); }), HasSubstr("twice"));
  EXPECT_THAT(faultOf([](auto &it) { it.outputs[0].weights[0].offset[1] = 7; }), HasSubstr("far"));
}

TEST(Recognize, LayersThatDifferInTheirWeightsShareAKernel) {
  const conv::Convolution first = recognized(goldenSource("plain")).convolution.value(),
                          second = recognized(changed("mat4(1, ", "mat4(7, ")).convolution.value();
  for (const auto method :
       {conv::Method::Vectors, conv::Method::TensorCores, conv::Method::Tiles}) {
    const conv::Kernel a = conv::makeKernel(first, {method}).value(),
                       b = conv::makeKernel(second, {method}).value();
    EXPECT_EQ(a.method, method);
    EXPECT_EQ(a.source, b.source);
    EXPECT_NE(a.data, b.data);
  }
}

} // namespace
} // namespace glslcl::test
