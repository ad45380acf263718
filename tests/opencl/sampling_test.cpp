// Texture lookups, with values worked out from OpenGL 4.6, chapter 8.
#include "host.h"

#include <gmock/gmock.h>

#include <cmath>

namespace glslcl::opencl {
namespace {

using test::Host;
using test::toBytes;

SamplerDescriptor samplerWith(Filter filter, Wrap wrap = Wrap::Clamp,
                              MipFilter mip = MipFilter::None) {
  constexpr uint32_t kHundred = 0x42c80000;
  return {filter, filter, mip, {wrap, wrap, wrap}, Compare::LessEqual, -1000, 1000, 0, {kHundred}};
}

// An r32f texture, unless it has no size.
struct Texture {
  std::string type;
  std::array<uint32_t, 3> size;
  std::vector<float> texels;
  uint32_t levels = 1;
};

// Each row is a GLSL expression that uses the sampler `t`, and its value.
using Lookups = std::vector<std::pair<std::string, float>>;

void expectLookups(const Texture &texture, const SamplerDescriptor &sampler,
                   const Lookups &lookups) {
  std::string source =
      "uniform " + texture.type + " t; buffer Result { float result[]; }; void main() { int n = 0;";
  for (const auto &[expression, value] : lookups)
    source += "result[n++] = " + expression + ";";
  Host host(source + "}");
  if (texture.size[0])
    host.bindImage("t", "r32f", texture.size, toBytes(texture.texels), texture.levels);
  host.setSampler("t", sampler);
  for (bool specialize : {false, true}) {
    host.bindBuffer("Result", test::Bytes(4 * lookups.size(), 0xff));
    host.run({1, 1, 1}, specialize);
    std::vector<float> results = host.contents<float>("Result");
    for (auto [lookup, result] : llvm::zip(lookups, results))
      EXPECT_NEAR(result, lookup.second, 1e-3)
          << lookup.first << (specialize ? ", known state" : "");
  }
}

const Texture kSquare{"sampler2D", {2, 2, 1}, {1, 2, 4, 8}};

// 4x4 of 1, 2x2 of 2 and 1x1 of 4, each from its firstRow().
Texture pyramid() {
  Texture texture{"sampler2D", {4, 4, 1}, std::vector<float>(4 * 9, -99), 3};
  for (uint32_t level = 0; level < 3; ++level)
    for (uint32_t y = 0; y < 4U >> level; ++y)
      std::fill_n(&texture.texels[4 * (firstRow(4, level) + y)], 4 >> level, 1 << level);
  return texture;
}

TEST(Sampling, EachWrapModePicksItsTexels) {
  const std::pair<Wrap, std::array<float, 10>> modes[] = {
      {Wrap::Clamp, {0, 0, 0, 0, 0, 1, 2, 2, 2, 2}},
      {Wrap::Repeat, {2, 0, 1, 2, 0, 1, 2, 0, 1, 2}},
      {Wrap::Mirror, {2, 2, 1, 0, 0, 1, 2, 2, 1, 0}},
      {Wrap::MirrorOnce, {2, 2, 1, 0, 0, 1, 2, 2, 2, 2}},
      {Wrap::Border, {100, 100, 100, 100, 0, 1, 2, 100, 100, 100}},
  };
  for (const auto &[wrap, fromMinusFour] : modes) {
    Lookups nearest, linear;
    for (int i = 0; i < 9; ++i) {
      nearest.emplace_back("texture(t, (" + std::to_string(i) + " - 3.5) / 3).x", fromMinusFour[i]);
      linear.emplace_back("texture(t, (" + std::to_string(i) + " - 3.25) / 3).x",
                          0.75 * fromMinusFour[i] + 0.25 * fromMinusFour[i + 1]);
    }
    Texture ramp{"sampler1D", {3, 1, 1}, {0, 1, 2}};
    expectLookups(ramp, samplerWith(Filter::Nearest, wrap), nearest);
    expectLookups(ramp, samplerWith(Filter::Linear, wrap), linear);
  }
}

TEST(Sampling, FiltersGathersAndFetchesIn2D) {
  SamplerDescriptor sampler = samplerWith(Filter::Linear);
  sampler.wrap[1] = Wrap::Repeat;
  expectLookups(kSquare, sampler,
                {{"texture(t, vec2(0.5)).x", 3.75},
                 {"texture(t, vec2(0.5)).w", 1},
                 {"texture(t, vec2(9, 1.25)).x", 2},
                 {"textureProj(t, vec3(1.5, 1.5, 2)).x", 8},
                 {"textureOffset(t, vec2(0.25), ivec2(1, -1)).x", 8},
                 {"dot(textureGather(t, vec2(0.5)), vec4(1000, 100, 10, 1))", 4821},
                 {"textureGather(t, vec2(0.5), 3).y", 1},
                 {"texelFetch(t, ivec2(0, 1), 0).x", 4},
                 {"texelFetch(t, ivec2(2, 0), 0).x", 0},
                 {"texelFetch(t, ivec2(0, 0), 1).x", 0}});
}

TEST(Sampling, AddressesVolumesLayersAndRectangles) {
  SamplerDescriptor linear = samplerWith(Filter::Linear);
  std::vector<float> eight{0, 1, 2, 3, 4, 5, 6, 7};
  expectLookups({"sampler3D", {2, 2, 2}, eight}, linear,
                {{"texture(t, vec3(0.5, 0.25, 0.625)).x", 3.5}});
  expectLookups({"sampler2DRect", {4, 2, 1}, eight}, linear, {{"texture(t, vec2(2, 1.5)).x", 5.5}});
  expectLookups({"sampler1DArray", {2, 1, 4}, eight}, linear,
                {{"texture(t, vec2(0, 1.6)).x", 4},
                 {"texture(t, vec2(1, 99)).x", 7},
                 {"texture(t, vec2(1, -5)).x", 1},
                 {"textureSize(t, 0).y", 4}});
}

TEST(Sampling, ChoosesAndBlendsLevels) {
  expectLookups(pyramid(), samplerWith(Filter::Linear, Wrap::Clamp, MipFilter::Linear),
                {{"textureLod(t, vec2(0.9), -1).x", 1},
                 {"textureLod(t, vec2(0.9), 1.25).x", 2.5},
                 {"textureLod(t, vec2(0.9), 7).x", 4},
                 {"textureGrad(t, vec2(0), vec2(0.3, 0.4), vec2(0, 0.1)).x", 2},
                 {"texelFetch(t, ivec2(1), 1).x", 2},
                 {"texelFetch(t, ivec2(2), 1).x", 0},
                 {"textureSize(t, 1).y + 10 * textureQueryLevels(t)", 32}});
  SamplerDescriptor nearest = samplerWith(Filter::Nearest, Wrap::Clamp, MipFilter::Nearest);
  nearest.lodBias = 1;
  nearest.maxLod = 1.4;
  expectLookups(pyramid(), nearest,
                {{"textureLod(t, vec2(0), -0.5).x", 1},
                 {"textureLod(t, vec2(0), -0.4).x", 2},
                 {"textureLod(t, vec2(0), 9).x", 2}});
}

TEST(Sampling, TheLevelOfDetailChoosesTheFilter) {
  SamplerDescriptor sampler = samplerWith(Filter::Linear);
  sampler.minFilter = Filter::Nearest;
  expectLookups(kSquare, sampler,
                {{"textureLod(t, vec2(0.5), 0).x", 3.75}, {"textureLod(t, vec2(0.5), 0.1).x", 8}});
}

TEST(Sampling, ComparesEachTapBeforeFiltering) {
  Texture depths = kSquare;
  depths.type = "sampler2DShadow";
  expectLookups(depths, samplerWith(Filter::Linear),
                {{"texture(t, vec3(0.5, 0.5, 2))", 0.75},
                 {"dot(textureGather(t, vec2(0.5), 3), vec4(1000, 100, 10, 1))", 1100}});
}

TEST(Sampling, CubeFacesJoinSeamlessly) {
  Texture cube{"samplerCube", {2, 2, 6}, {}};
  for (int texel = 0; texel < 24; ++texel)
    cube.texels.push_back(float(texel / 4 * 10 + texel % 4)); // NOLINT(bugprone-integer-division)
  auto at = [](const char *direction) {
    return std::string("texture(t, vec3(") + direction + ")).x";
  };
  expectLookups(cube, samplerWith(Filter::Linear, Wrap::Border),
                {{at("2, 1, -1"), 1},
                 {at("-2, 1, 1"), 11},
                 {at("1, 2, -1"), 21},
                 {at("1, -2, 1"), 31},
                 {at("1, 1, 2"), 41},
                 {at("-1, 1, -2"), 51},
                 {at("2, 1, 2"), (0 + 41) / 2.0},
                 {at("-1, 2, -2"), (20 + 51) / 2.0},
                 {at("-2, -2, 1"), (13 + 30) / 2.0},
                 {at("1, 1, 1"), (0 + 23 + 41) / 3.0}});
}

TEST(Sampling, AnUnboundTextureIsOpaqueBlack) {
  expectLookups({"sampler2D"}, samplerWith(Filter::Linear, Wrap::Border),
                {{"dot(texture(t, vec2(0.5)), vec4(1, 1, 1, 7))", 7},
                 {"dot(texelFetch(t, ivec2(0), 0), vec4(1, 1, 1, 7))", 7},
                 {"textureSize(t, 1).x", 0}});
}

TEST(Sampling, VulkanCombinesATextureWithEitherSampler) {
  Host host(R"(
    layout(set = 0, binding = 0) uniform texture2D t;
    layout(set = 0, binding = 1) uniform sampler filters[2];
    layout(set = 0, binding = 3) buffer Result { float result[2]; };
    float look(texture2D image, sampler state) { return texture(sampler2D(image, state), vec2(0.5)).x; }
    void main() { result[gl_GlobalInvocationID.x] = look(t, filters[gl_GlobalInvocationID.x]); })");
  host.bindImage("t", "r32f", kSquare.size, toBytes(kSquare.texels));
  host.setSampler("filters[0]", samplerWith(Filter::Nearest));
  host.setSampler("filters[1]", samplerWith(Filter::Linear));
  host.bindBuffer("Result", test::Bytes(8));
  host.run({2, 1, 1}, true);
  EXPECT_THAT(host.contents<float>("Result"), testing::ElementsAre(8, 3.75));
}

TEST(Sampling, ACpuReadsNarrowTexelsInPairsWithTheSameResult) {
  Host host(R"(
    uniform sampler2D t;
    buffer Result { vec2 result[]; };
    void main() {
      uint i = gl_GlobalInvocationID.x;
      result[i] = texture(t, i == 0 ? vec2(0.0 / i) : vec2(i % 8, i / 8) / 5 - 0.2).xy;
    })");
  SamplerDescriptor sampler = samplerWith(Filter::Linear);
  sampler.wrap[1] = Wrap::Mirror;
  host.setSampler("t", sampler);
  host.options.optimize = true;
  for (const char *format : {"r8", "rg8", "r16"}) {
    host.bindImage("t", format, {3, 2, 1}, {9, 200, 31, 255, 0, 77, 140, 3, 250, 66, 18, 101});
    std::vector<std::vector<float>> results;
    for (Target target : {Target::Portable, Target::Cpu}) {
      host.options.target = target;
      host.bindBuffer("Result", test::Bytes(64 * 8));
      host.run({64, 1, 1}, true);
      std::vector<float> all = host.contents<float>("Result");
      results.emplace_back(all.begin() + 2, all.end()); // the first coordinate is a NaN
    }
    EXPECT_THAT(results[1], testing::Pointwise(testing::FloatNear(1e-6F), results[0])) << format;
  }
}

TEST(Sampling, WildCoordinatesStayInsideTheTexture) {
  const std::vector<float> wild{NAN, INFINITY, -INFINITY, 3e38F, -1e9F, 0};
  for (auto [type, coordinate] :
       {std::pair("2DArray", "v.xyz"), {"3D", "v.xyz"}, {"CubeArray", "v"}}) {
    Host host(std::string("uniform sampler") + type + " t;\n#define P " + coordinate + R"(
      uniform float wild[6];
      buffer Result { vec4 result; };
      void main() {
        vec4 v = vec2(wild[gl_GlobalInvocationID.x], wild[gl_GlobalInvocationID.y]).xyyx;
        result = textureLod(t, P, v.y);
      })");
    host.setUniform("wild", wild);
    host.bindImage("t", "rg8", {5, 5, 6}, {}, 3);
    host.bindBuffer("Result", test::Bytes(16));
    SamplerDescriptor sampler = samplerWith(Filter::Linear, Wrap::Repeat, MipFilter::Linear);
    sampler.wrap = {Wrap::Repeat, Wrap::Mirror, Wrap::Border};
    host.setSampler("t", sampler);
    for (bool specialize : {false, true})
      EXPECT_NO_THROW(host.run({6, 6, 1}, specialize)) << type;
  }
}

} // namespace
} // namespace glslcl::opencl
