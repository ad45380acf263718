// Reaching a program by the names and numbers that its source declares, and making mipmaps.
#include "helpers.h"

#include <bit>

namespace glslcl::test {
namespace {

using testing::ElementsAre;

TEST(HostReflection, NeedsNoDeviceAndGivesInitialValues) {
  ProgramInfo info = reflect({{"a.comp", R"(#version 450
layout(local_size_x = 4) in;
uniform mat2 turn = mat2(1, 2, 3, 4);
uniform int count = -3;
uniform Settings { float gain; } settings;
void main() {})"}});
  EXPECT_TRUE(info.isCompute);
  EXPECT_THAT(info.localSize, ElementsAre(4, 1, 1));
  EXPECT_THAT(info.initialValues, ElementsAre(ElementsAre(1, 2, 3, 4), ElementsAre(-3)));
  EXPECT_EQ(findMember(info.resources.at(0), "gain"), &info.resources[0].members[0]);
  EXPECT_EQ(findMember(info.resources.at(0), "Settings.gain"), &info.resources[0].members[0]);
  EXPECT_EQ(findMember(info.resources.at(0), "Other.gain"), nullptr);
  EXPECT_THAT([] { reflect({{"a.frag", "oops"}}); }, failsWith(Error::Kind::Compile, "a.frag:1"));
}

TEST(Naming, SetsMembersOfBlocksAndBindsByNumber) {
  Program program = computeProgram(sharedContext(), R"(layout(local_size_x = 1) in;
layout(push_constant) uniform Push { uint first; bool on; } push;
layout(set = 1, binding = 0) uniform Settings { uint unset; layout(row_major) mat2 turn; };
layout(set = 1, binding = 2) buffer Results { uvec4 results; };
void main() { results = uvec4(push.first, push.on, unset, turn[0][1]); })",
                                   {.compile = {.environment = Environment::Vulkan}});
  Buffer results = sharedContext().createBuffer(16);
  EXPECT_EQ(program.findResource(0, 2), nullptr);
  program.bind(program.findResource(1, 2)->name, results);
  program.setUniform("on", {5});
  program.setUniform("Settings.turn", {1.0F, 2.0F, 3.0F, 4.0F});
  for (uint32_t first : {7U, 8U}) {
    program.setUniform("first", {first});
    program.dispatch(1);
    EXPECT_THAT(wordsOf(results), ElementsAre(first, 1, 0, 2));
  }
  EXPECT_THAT([&] { program.setUniform("first", {1.0F}); }, isRefused("needs uint values"));
}

TEST(Mipmaps, AverageEachLevelOfEachLayer) {
  ImageInfo info = {ImageType::D2Array, "rgba8", 2, 2, 2};
  info.levels = info.fullLevels();
  Image image = sharedContext().createImage(info);
  put(image, {4, 8, 12, 16, 0x100, 0x100, 0x300, 0x300});
  image.generateMipmaps();
  EXPECT_THAT(wordsOf(image.level(1)), ElementsAre(10, 0x200));
}

TEST(ColorFormats, SrgbAndBgraAreDecodedAndEncoded) {
  const Image from = sharedContext().createImage({.format = "bgra8_srgb", .width = 2});
  put(from, {0x80bc0a00, 0x80bc0aff});
  for (const bool optimize : {false, true}) {
    Program program = computeProgram(sharedContext(), R"(layout(local_size_x = 1) in;
uniform sampler2D from;
writeonly uniform image2D linear, curved;
void main() {
  imageStore(linear, ivec2(0), texture(from, vec2(0.5)));
  imageStore(curved, ivec2(0), texture(from, vec2(0.5)));
})",
                                     {.optimize = optimize});
    const Image linear = sharedContext().createImage({});
    const Image curved = sharedContext().createImage({.format = "rgba8_srgb"});
    program.bind("from", from);
    program.bind("linear", linear);
    program.bind("curved", curved);
    program.dispatch(1);
    EXPECT_THAT(wordsOf(linear), ElementsAre(0x80800180)); // filtered in linear light
    EXPECT_THAT(wordsOf(curved), ElementsAre(0x80bc0abc));
  }
  std::array<std::byte, 4> texel = {};
  Format("bgra8_srgb").encode(std::span<const float>(std::array{0.5F, 0.0F, 1.0F, 0.5F}), texel);
  EXPECT_EQ(std::bit_cast<uint32_t>(texel), 0x80bc00ff);
}

} // namespace
} // namespace glslcl::test
