// Every sampler type and texture function, and derivatives, against the device's OpenGL driver.
#include "sampling_script.h"

namespace glslcl::reference {
namespace {

struct SamplerType {
  ShapeTraits shape;
  bool isShadow;
};

void PrintTo(const SamplerType &type, std::ostream *out) {
  *out << type.shape.suffix << (type.isShadow ? "Shadow" : "");
}

std::vector<SamplerType> samplerTypes() {
  std::vector<SamplerType> types;
  for (const ShapeTraits &shape : allShapes()) {
    types.push_back({shape, false});
    if (!shape.hasSamples && shape.type != ImageType::Buffer && shape.type != ImageType::D3)
      types.push_back({shape, true});
  }
  return types;
}

struct Setting {
  Format format;
  Sampler sampler;
};

// Between them: each scalar kind, filter, mipmap filter, wrap mode and limit on the level.
std::vector<Setting> settingsFor(const SamplerType &type) {
  using enum Wrap;
  constexpr Filter kNearest = Filter::Nearest, kLinear = Filter::Linear;
  std::vector<Setting> settings = {
      {"rgba8", {kLinear, kLinear, MipFilter::Linear, {Repeat, Mirror, Clamp}, Compare::Less}},
      {"rgba16f",
       {kNearest,
        kLinear,
        MipFilter::Nearest,
        {MirrorOnce, Repeat, Mirror},
        Compare::GreaterEqual}},
      {"rg16",
       {kLinear,
        kLinear,
        MipFilter::None,
        {Border, Clamp, Border},
        Compare::Greater,
        -1000,
        1000,
        0,
        {0.25, 0.5, 0.75, 0.125}}},
      {"r32f",
       {kNearest, kNearest, MipFilter::Linear, {Mirror, MirrorOnce, Repeat}, Compare::LessEqual}},
      {"rgba8i",
       {kNearest, kNearest, MipFilter::Nearest, {Clamp, Repeat, MirrorOnce}, {}, 0.75, 2.25, -1}},
      {"rg16ui",
       {kNearest,
        kNearest,
        MipFilter::Nearest,
        {Repeat, Border, Mirror},
        {},
        -1000,
        1000,
        0,
        {9, 8, 7, 6}}}};
  if (type.isShadow)
    std::erase_if(settings,
                  [](const Setting &s) { return s.format.scalar() != ScalarType::Float; });
  for (auto &[format, sampler] : settings) {
    if (type.isShadow)
      format = "r32f";
    if (!type.shape.hasLevels)
      sampler.mipFilter = MipFilter::None, sampler.minFilter = sampler.magFilter;
    for (Wrap &wrap : sampler.wrap)
      if (type.shape.isCube() || (type.shape.type == ImageType::Rect && wrap != Border))
        wrap = Clamp;
  }
  return settings;
}

class Sampling : public testing::TestWithParam<SamplerType> {};

// The functions are dealt to the settings in turn, and only a few make a kernel, since drivers
// take long to build more. The slice is half of one kernel, another for each type.
TEST_P(Sampling, EveryFunctionMatchesOpenGl) {
  const auto &[shape, isShadow] = GetParam();
  const std::vector<std::string> calls = textureCalls(shape, isShadow);
  const std::vector<Setting> settings = settingsFor(GetParam());
  const size_t number = 2 * size_t(shape.type) + isShadow;
  const size_t kernels = calls.size() / 4 + 1;
  const size_t stride = isExhaustive() ? kernels : 2 * kernels;
  for (size_t kernel = 0; kernel < (isExhaustive() ? kernels : 1); ++kernel) {
    SamplingScript script(shape, Stage::Fragment);
    for (size_t i = (3 * number + kernel) % stride; i < calls.size(); i += stride) {
      const auto &[format, sampler] = settings[(i / kernels + kernel + number) % settings.size()];
      script.add(format, isShadow, sampler, {calls[i]});
    }
    script.expectOpenGlsResults(true);
    if (kernel == 0 && isExhaustive())
      script.expectOpenGlsResults(false);
  }
}

INSTANTIATE_TEST_SUITE_P(All, Sampling, testing::ValuesIn(samplerTypes()),
                         testing::PrintToStringParamName());

// One level, one filter and one wrap mode: what a GPU's texture unit is given.
TEST(PlainSampling, MatchesOpenGlInAComputeShader) {
  constexpr const char *kFormats[] = {"rgba8", "r8", "rg8", "rgba16f", "r32f", "rgb10_a2"};
  SamplingScript script(traitsOf(ImageType::D2), Stage::Compute);
  size_t next = 0;
  for (const Filter filter : {Filter::Linear, Filter::Nearest})
    for (const Wrap wrap : {Wrap::Clamp, Wrap::Repeat, Wrap::Mirror})
      script.add(kFormats[next++], false, {filter, filter, MipFilter::None, {wrap, wrap, wrap}},
                 {"texture(S, at.xy)", "texelFetch(S, texel.xy, 0)"});
  script.expectOpenGlsResults(true);
}

// Quads hang over the odd viewport's edges. Coarse derivatives are taken of linear functions only,
// since a driver may choose either row or column for them.
TEST(Derivatives, MatchOpenGlAndHelpersWriteNothing) {
  Task task{.shader = {"derivatives.frag", R"(#version 450
layout(r32ui) uniform uimage2D visits;
layout(location = 0) out vec4 fine;
layout(location = 1) out vec4 coarse;
void leaveSome(ivec2 p) {
  for (int i = 0; i < 3; ++i)
    if (p.x % 7 == i && p.y % 3 == i)
      discard;
}
void main() {
  vec2 p = gl_FragCoord.xy;
  float curved = p.x * p.x * p.y - p.y * p.y, plane = 3.0 * p.x - 5.0 * p.y;
  fine = vec4(dFdxFine(curved), dFdyFine(curved), fwidthFine(curved), dFdx(p.yx).y);
  coarse = vec4(dFdxCoarse(plane), dFdy(plane), fwidth(plane), fwidthCoarse(-plane));
  imageAtomicAdd(visits, ivec2(p), 1u);
  leaveSome(ivec2(p));
  imageAtomicAdd(visits, ivec2(p), 16u);
})",
                       Stage::Fragment},
            .size = {37, 13, 1}};
  task.addTexture("visits", {{.format = "r32ui", .width = 40, .height = 16}});
  for (const char *output : {"fine", "coarse"})
    task.addTexture(output, {{.format = "rgba32f", .width = 37, .height = 13}});
  const Contents expected = testOpenGl().run(task);
  for (const bool optimize : {false, true}) {
    const Contents actual = run(testContext(), task, {.optimize = optimize});
    EXPECT_EQ(fromBytes<uint32_t>(actual.textures[0][0]),
              fromBytes<uint32_t>(expected.textures[0][0]));
    for (const size_t output : {1, 2})
      EXPECT_EQ(fromBytes<float>(actual.textures[output][0]),
                fromBytes<float>(expected.textures[output][0]));
  }
}

} // namespace
} // namespace glslcl::reference
