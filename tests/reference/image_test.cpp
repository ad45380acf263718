// Every image type, format and operation, against a model that llvmpipe is held to as well.
#include "image_script.h"

#include <algorithm>

namespace glslcl::reference {
namespace {

ImageInfo small(ImageType type, Format format) { return sized(type, format, 5, 3, 3); }

void expectEverywhere(ImageScript &script, bool optimize) {
  script.expectFromLlvmpipe();
  script.expectFromOpenCl(optimize);
}

class ImageShape : public testing::TestWithParam<ShapeTraits> {};

// Three loads, three stores and sixteen atomics for each of eleven shapes: the 242 signatures.
TEST_P(ImageShape, RunsEverySignatureInAndOutOfRange) {
  constexpr const char *kFloatFormats[] = {"rgba8", "r16f", "rgba32f", "rg16", "r8"};
  const auto number = size_t(GetParam().type);
  ImageScript script;
  for (const char *format : {kFloatFormats[number % std::size(kFloatFormats)], "r32i", "r32ui"})
    script.everything(script.add(small(GetParam().type, format)));
  if (isExhaustive() || GetParam().isCube())
    script.expectFromLlvmpipe();
  script.expectFromOpenCl(GetParam().isArray);
}

TEST_P(ImageShape, HoldsEveryFormat) {
  if (!isExhaustive())
    GTEST_SKIP() << "needs GLSLCL_EXHAUSTIVE=1";
  ImageScript script;
  for (const Format format : Format::all()) {
    const View view = script.add(small(GetParam().type, format));
    script.load(view);
    script.store(view);
  }
  script.expectFromOpenCl(true);
}

INSTANTIATE_TEST_SUITE_P(All, ImageShape, testing::ValuesIn(allShapes().begin(), allShapes().end()),
                         [](const auto &test) { return std::string(test.param.suffix); });

// By the width of the first channel. Each group has enough texels to hold all of its codes.
class ImageFormats : public testing::TestWithParam<unsigned> {};

TEST_P(ImageFormats, LoadStoreAndKeepEveryCode) {
  const uint32_t width = GetParam() == 16 ? 259 : 67, height = GetParam() == 16 ? 254 : 31;
  ImageScript script(ImageScript::Addressing::ById, width + 3, height + 1);
  for (const Format format : Format::all()) {
    if (format.bits(0) != GetParam())
      continue;
    const ImageInfo info{.format = format, .width = width, .height = height};
    const View original = script.add(info);
    script.copy(original, script.add(info));
    script.store(original);
  }
  expectEverywhere(script, true);
}

INSTANTIATE_TEST_SUITE_P(Bits, ImageFormats, testing::Values(8, 10, 11, 16, 32),
                         testing::PrintToStringParamName());

TEST(ImageViews, OneLayerOrLevelIsAnImageOfItsOwn) {
  ImageScript script;
  for (const ShapeTraits &shape : allShapes()) {
    if (!shape.hasLevels)
      continue;
    ImageInfo info = sized(shape.type, "rg16ui", 15, 13, 12);
    info.levels = 3;
    const size_t texture = script.addTexture(info);
    // A level each: views that overlapped would give one texel to two invocations.
    script.everything(script.bind({.texture = texture, .level = 2}));
    if (info.depth > 1)
      script.everything(script.bind({.texture = texture, .layer = 4}));
    if (info.depth > 1 && isExhaustive())
      script.everything(script.bind({.texture = texture, .level = 1, .layer = 2}));
  }
  expectEverywhere(script, false);
}

TEST(ImageViews, OneMultisampleLayerKeepsItsSamples) {
  ImageScript script;
  const size_t texture = script.addTexture(small(ImageType::D2MultisampleArray, "r32ui"));
  script.everything(script.bind({.texture = texture, .layer = 1}));
  expectEverywhere(script, false);
}

// Each store must reach the next load through the other name, whatever types the two have.
void storeAndLoadUnderTwoNames(ImageScript &script, Format first, Format second) {
  const size_t texture = script.addTexture(sized(ImageType::D2, first, 37, 3, 1));
  const View one = script.bind({.texture = texture});
  const View other = script.bind({.texture = texture, .format = second});
  script.load(other);
  script.store(one);
  script.load(other);
  script.store(other);
  script.load(one);
}

TEST(ImageViews, TwoNamesAndFormatsShareTheirBits) {
  ImageScript script(ImageScript::Addressing::ById, 40, 4);
  storeAndLoadUnderTwoNames(script, "rgba8", "rgba8");
  storeAndLoadUnderTwoNames(script, "r32ui", "rgba8");
  storeAndLoadUnderTwoNames(script, "r16ui", "rg8_snorm");
  storeAndLoadUnderTwoNames(script, "rg32i", "rgba16");
  expectEverywhere(script, true);
}

// llvmpipe refuses atomics through a parameter, and lacks the extensions of the tests after this.
TEST(ImageDeclarations, ArraysTakeRunTimeIndicesAndParametersTakeAnyImage) {
  ImageScript script;
  script.declare("layout(r32i) uniform iimage2D layers[3];");
  script.callThroughParameters();
  for (uint32_t i = 0; i < 3; ++i) {
    const size_t texture = script.addTexture(sized(ImageType::D2, "r32i", 9 + i, 7 - i, 1));
    const std::string index = std::to_string(i);
    const View view =
        script.bind({"layers[" + index + "]", texture}, "layers[one * " + index + "]");
    script.load(view);
    script.atomic(view, i == 0 ? "Add" : i == 1 ? "Min" : "CompSwap");
    script.size(view);
  }
  script.everything(script.add(small(ImageType::Cube, "rgba16f")));
  script.expectFromOpenCl(true);
}

TEST(ImageDeclarations, FormatComesFromTheBinding) {
  ImageScript script;
  script.require("GL_EXT_shader_image_load_formatted");
  script.declare("struct Pair { image2D color; uimage3D counts[2]; };\n"
                 "uniform Pair pair;\n"
                 "writeonly uniform iimage1D line;");
  const auto bind = [&](const char *name, ImageType type, Format format, const char *expression) {
    return script.bind({name, script.addTexture(small(type, format))}, expression);
  };
  script.everything(bind("pair.color", ImageType::D2, "rgb10_a2", "pair.color"));
  script.everything(bind("pair.counts[0]", ImageType::D3, "rgba16ui", "pair.counts[one - 1]"));
  script.everything(bind("pair.counts[1]", ImageType::D3, "r8ui", "pair.counts[one]"));
  script.store(bind("line", ImageType::D1, "rg8i", "line"));
  script.expectFromOpenCl(true);
}

TEST(ImageDeclarations, FloatsHaveAtomicAddAndExchange) {
  ImageScript script;
  script.require("GL_NV_shader_atomic_float");
  for (const ShapeTraits &shape : allShapes()) {
    const View view = script.add(small(shape.type, "r32f"));
    script.atomic(view, "Exchange");
    script.atomic(view, "Add");
  }
  script.expectFromOpenCl(false);
}

} // namespace
} // namespace glslcl::reference
