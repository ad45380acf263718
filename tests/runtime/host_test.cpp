// The parts of the runtime that need no device.
#include "helpers.h"
#include "runtime/disk_cache.h"
#include "runtime/specializer.h"

#include <cmath>
#include <cstring>
#include <filesystem>
#include <random>
#include <set>
#include <thread>

namespace glslcl::test {
namespace {

using Rgba = std::array<double, 4>;

uint64_t encoded(Format format, const Rgba &rgba) {
  uint64_t bits = 0;
  format.encode(rgba, {reinterpret_cast<std::byte *>(&bits), format.bytes()});
  return bits;
}

Rgba decoded(Format format, uint64_t bits) {
  Rgba rgba = {};
  format.decode({reinterpret_cast<std::byte *>(&bits), format.bytes()}, rgba);
  return rgba;
}

TEST(HostFormat, EncodesAsOpenGlDoes) {
  EXPECT_EQ(encoded("rgba8", {-1, 0.5, 2, NAN}), 0x00ff8000);
  EXPECT_EQ(encoded("rg8_snorm", {-2, 1}), 0x7f81);
  EXPECT_EQ(encoded("rgb10_a2", {1, 0, 0.5, 1}), 0xe00003ff);
  EXPECT_EQ(encoded("rgb10_a2ui", {2000, 1, 0, 9}), 0xc00007ff);
  EXPECT_EQ(encoded("rg16i", {-40000, 40000}), 0x7fff8000);
  EXPECT_EQ(encoded("r32ui", {4294967295.0}), 0xffffffff);
  EXPECT_EQ(encoded("rgba16f", {1, -65520, 0x1p-24, INFINITY}), 0x7c000001fbff3c00);
  EXPECT_EQ(encoded("rg16f", {1 + 0x1p-11, 1 + 0x3p-11}), 0x3c023c00); // ties go to even
  EXPECT_EQ(encoded("r11f_g11f_b10f", {-1, 1e9, 1}), 0x7bfU << 11 | 0x1e0U << 22);
}

TEST(HostFormat, DecodesAsOpenGlDoes) {
  EXPECT_EQ(decoded("r8_snorm", 0x80), (Rgba{-1, 0, 0, 1}));
  EXPECT_EQ(decoded("rg16i", 0x7fff8000), (Rgba{-32768, 32767, 0, 1}));
  EXPECT_EQ(decoded("r11f_g11f_b10f", 0x7bf | 0x3dfU << 22), (Rgba{65024, 0, 64512, 1}));
}

TEST(HostFormat, EveryFormatKeepsWhatItDecodes) {
  ASSERT_EQ(Format::all().size(), 39);
  std::mt19937 random(1);
  for (const Format format : Format::all()) {
    std::vector<std::byte> texels(500 * format.bytes());
    std::ranges::generate(texels, [&] { return static_cast<std::byte>(random()); });
    std::vector<double> first(2000), second(2000);
    format.decode(texels, first);
    format.encode(first, texels);
    format.decode(texels, second);
    EXPECT_THAT(second, testing::Pointwise(testing::NanSensitiveDoubleEq(), first))
        << format.name();
  }
}

TEST(HostFormat, RefusesUnknownNamesAndUnevenSpans) {
  EXPECT_THAT([] { Format("bgra8"); }, isRefused("'bgra8'"));
  EXPECT_THAT([] { Format("r8").encode(Rgba{}, {}); }, isRefused("0 bytes of r8"));
}

// A compute shader with an image and four integer uniforms that bound loops.
struct HostSpecializer : testing::Test {
  static constexpr uint32_t kBounds = sizeof(opencl::LaunchDescriptor), kImage = kBounds + 16;

  const opencl::Specialization &launch(uint32_t width, std::array<uint32_t, 4> bounds) {
    const opencl::LaunchDescriptor launch = {{width, width, 1}};
    const opencl::ImageDescriptor image = {width, width, 1, 1, 7, 1, 0, 4 * width};
    std::vector<uint8_t> parameters(kImage + sizeof image);
    std::memcpy(parameters.data(), &launch, sizeof launch);
    std::memcpy(&parameters[kBounds], &bounds, sizeof bounds);
    std::memcpy(&parameters[kImage], &image, sizeof image);
    changes += specializer.observe(parameters, {1});
    kernels.insert(specializer.known());
    return specializer.known();
  }

  runtime::Specializer specializer{
      {.resources = {{.kind = opencl::ResourceKind::Image, .used = true, .descriptor = kImage}}},
      {kBounds, kBounds + 4, kBounds + 8, kBounds + 12}};
  std::set<opencl::Specialization> kernels;
  unsigned changes = 0;
};

TEST_F(HostSpecializer, KnowsSizesOnlyOfLargeLaunches) {
  using testing::Contains, testing::Key, testing::Not, testing::Pair;
  EXPECT_THAT(launch(64, {}).words, Contains(Pair(kImage + 16, 7))); // the format
  EXPECT_THAT(launch(65, {}).words, Not(Contains(Key(kImage))));
  EXPECT_EQ(changes, 1);
  EXPECT_THAT(launch(1000, {}).words, Contains(Pair(kImage, 1000)));
}

TEST_F(HostSpecializer, GivesUpOnlyOnTheValueThatKeepsChanging) {
  for (uint32_t frame = 0; frame < 100; ++frame)
    launch(1000, {frame, 5});
  EXPECT_EQ(kernels.size(), 4);
  EXPECT_FALSE(specializer.known().words.contains(kBounds));
  EXPECT_EQ(specializer.known().words.at(kBounds + 4), 5);
}

TEST_F(HostSpecializer, BoundsTheCombinationsOfFewValues) {
  for (uint32_t frame = 0; frame < 81; ++frame)
    launch(64, {frame % 3, frame / 3 % 3, frame / 9 % 3, frame / 27});
  EXPECT_LE(kernels.size(), 12);
}

TEST(HostCache, ADamagedEntryIsAMiss) {
  const TempDir folder;
  const runtime::DiskCache cache(folder.path("new folder"));
  cache.store("key", "contents");
  EXPECT_EQ(cache.load("key"), "contents");
  EXPECT_EQ(cache.load("other"), std::nullopt);
  for (const auto &file : std::filesystem::directory_iterator(folder.path("new folder"))) {
    const std::string whole = readFile(file.path());
    for (const std::string &damaged : {whole + "x", whole.substr(0, 70), std::string()}) {
      if (whole.empty())
        continue; // the time of the last pruning
      writeFile(file.path(), damaged);
      EXPECT_EQ(cache.load("key"), std::nullopt);
    }
  }
}

TEST(HostCache, AnUnwritableFolderIsAMiss) {
  const TempDir folder;
  const runtime::DiskCache cache(folder.write("a file", "") + "/cache");
  cache.store("key", "contents");
  EXPECT_EQ(cache.load("key"), std::nullopt);
}

TEST(HostCache, ReadersNeverSeeHalfOfAWrite) {
  const TempDir folder;
  const runtime::DiskCache cache(folder.path());
  std::vector<std::jthread> threads;
  for (const char letter : {'a', 'b', 'c'})
    threads.emplace_back([&, letter] {
      for (int round = 0; round < 20; ++round) {
        cache.store("key", std::string(20000, letter));
        const std::string seen = cache.load("key").value_or("?");
        EXPECT_EQ(seen, std::string(20000, seen[0]));
      }
    });
}

} // namespace
} // namespace glslcl::test
