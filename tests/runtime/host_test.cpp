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
  EXPECT_THAT([] { Format("argb8"); }, isRefused("'argb8'"));
  EXPECT_THAT([] { Format("r8").encode(Rgba{}, {}); }, isRefused("0 bytes of r8"));
}

// A compute shader with an image and three uniforms: a slider, a clock and a texel's width.
struct HostSpecializer : testing::Test {
  static constexpr uint32_t kSlider = sizeof(opencl::LaunchDescriptor), kClock = kSlider + 4,
                            kTexel = kSlider + 8, kImage = kSlider + 16;

  // One frame, a tenth of a second after the last. Returns whether it had to wait for a kernel.
  bool stalls(uint32_t width, float slider) {
    const opencl::LaunchDescriptor launch = {{width, width / 2 + 7, 1}};
    const opencl::ImageDescriptor image = {width, width / 2 + 7,      1, 1, 7, 1,
                                           0,     4 * uint64_t{width}};
    const std::array uniforms = {slider, 0.0F, 1 / float(width)};
    std::memcpy(state.bytes.data(), &launch, sizeof launch);
    std::memcpy(&state.bytes[kSlider], &uniforms, sizeof uniforms);
    std::memcpy(&state.bytes[kImage], &image, sizeof image);
    specializer.observe(state, now += std::chrono::milliseconds(100));
    if (llvm::any_of(kernels, [&](auto &kernel) { return state.keeps(kernel); }))
      return false;
    specializer.noteBuilt(kernels.emplace_back(specializer.essential()));
    return true;
  }

  std::map<uint32_t, uint32_t> steadyWords() {
    const auto steady = specializer.steady(now - std::chrono::milliseconds(500), false,
                                           [](opencl::ByteRange) { return true; });
    specializer.noteBuilt(steady);
    return steady.words;
  }

  static opencl::Member number(uint32_t offset) {
    return {.scalar = ir::Scalar::Float, .offset = offset};
  }

  opencl::Interface interface = {
      .uniforms = {number(kSlider), number(kClock), number(kTexel)},
      .resources = {{.kind = opencl::ResourceKind::Image, .used = true, .descriptor = kImage}},
      .parameters = std::vector<uint8_t>(kImage + sizeof(opencl::ImageDescriptor))};
  runtime::Specializer specializer{interface, opencl::BlockCopies(interface)};
  runtime::LaunchState state{interface.parameters, {1}};
  runtime::Moment now;
  std::vector<opencl::Specialization> kernels;
};

TEST_F(HostSpecializer, KnowsSizesOnlyOfLargeLaunches) {
  stalls(64, 0);
  EXPECT_EQ(kernels[0].words.at(kImage + 16), 7); // the format
  EXPECT_FALSE(kernels[0].words.contains(kImage));
  EXPECT_FALSE(stalls(65, 0));
}

TEST_F(HostSpecializer, AMovedSliderNeverStallsAFrame) {
  EXPECT_TRUE(stalls(1000, 0));
  EXPECT_EQ(kernels[0].words.at(kImage), 1000);
  EXPECT_TRUE(kernels[0].words.contains(kTexel));
  for (int frame = 1; frame < 100; ++frame) {
    EXPECT_FALSE(stalls(1000, float(frame)));
    EXPECT_FALSE(steadyWords().contains(kSlider));
  }
}

TEST_F(HostSpecializer, ASteadyUniformIsInTheFirstKernelUntilItChanges) {
  specializer.expect(runtime::Outlook::Steady, kSlider);
  EXPECT_TRUE(stalls(1000, 0));
  EXPECT_TRUE(kernels[0].words.contains(kSlider));
  EXPECT_TRUE(stalls(1000, 1));
  EXPECT_FALSE(stalls(1000, 2));
}

TEST_F(HostSpecializer, PromisesAFewValuesThatStandStill) {
  specializer.expect(runtime::Outlook::Varying, kClock);
  for (int rest = 0; rest < 5; ++rest) {
    for (int frame = 0; frame < 10; ++frame)
      stalls(1000, float(rest));
    EXPECT_EQ(steadyWords().contains(kSlider), rest < 3);
    EXPECT_FALSE(steadyWords().contains(kClock));
  }
}

TEST_F(HostSpecializer, OneMoreKernelServesPhotosOfAllSizes) {
  for (uint32_t width = 1000; width < 1100; ++width)
    stalls(width, 0);
  ASSERT_EQ(kernels.size(), 2);
  EXPECT_THAT(kernels[1].ratios, testing::Contains(opencl::SizeRatio{kTexel, kImage, 1, -1, true}));
}

TEST(HostCache, ADamagedEntryIsAMiss) {
  const TempDir folder;
  const runtime::DiskCache cache(folder.path("new folder"));
  cache.store("key", "contents");
  EXPECT_EQ(cache.load("key"), "contents");
  EXPECT_EQ(cache.load("other"), std::nullopt);
  for (const auto &file : std::filesystem::directory_iterator(folder.path("new folder"))) {
    const std::string whole = readFile(file.path().string());
    for (const std::string &damaged : {whole + "x", whole.substr(0, 70), std::string()}) {
      if (whole.empty())
        continue; // the time of the last pruning
      writeFile(file.path().string(), damaged);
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
        // On Windows the name is gone for a moment while its file is replaced.
        const std::string own(20000, letter),
            seen = cache.load("key").value_or(kIsUnix ? "?" : own);
        EXPECT_EQ(seen, std::string(20000, seen[0]));
      }
    });
}

} // namespace
} // namespace glslcl::test
