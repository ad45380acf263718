// The render library in this process, on raw frames, so that it needs neither libvips nor FFmpeg.
#include "render/sound.h"
#include "support/support.h"

#include <glslcl/render.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

namespace glslcl::render {
namespace {

using effect::Planes, effect::Primaries, effect::Transfer;
using testing::DoubleNear, testing::ElementsAre, testing::HasSubstr, testing::Pointwise;

class Render : public testing::Test {
protected:
  Render() {
    job.effects = {{.files = {folder.write("add.frag", R"(#version 330
uniform sampler2D src;
uniform float codes = 0.0;
out vec4 colour;
void main() { colour = texelFetch(src, ivec2(gl_FragCoord.xy), 0) + codes / 255.0; })")}}};
  }

  void feed(const std::string &frames) {
    job.inputs = {folder.write("in.raw", frames) + ":1x1:rgba8"};
    job.output = folder.path("out.raw");
  }

  static Frame filled(FrameInfo info, std::array<double, 4> values) {
    Frame frame(std::move(info));
    media::changeTexels(frame,
                        [&](std::span<double, 4> it) { std::ranges::copy(values, it.begin()); });
    return frame;
  }

  static std::array<double, 4> firstTexel(const Frame &frame) {
    std::array<double, 4> values = {};
    const Format format = frame.info.image.format;
    format.decode(frame.bytes().first(format.bytes()), std::span<double>(values));
    return values;
  }

  test::TempDir folder;
  Job job;
};

TEST_F(Render, FramesComeInOrderWithTheirClock) {
  std::string expected;
  for (char frame = 0; frame < 40; ++frame)
    expected += std::string(4, char('A' + frame));
  feed(std::string(160, 'A'));
  job.set("param", "codes=@frame");
  double fraction = 0;
  const Outcome outcome =
      run(job, {.progress = [&](const Progress &it) { fraction = it.fraction; }});
  EXPECT_EQ(folder.read("out.raw"), expected);
  EXPECT_EQ(outcome.frames, 40U);
  EXPECT_EQ(fraction, 1);

  job.set("start", "1");
  job.set("duration", "0.1");
  run(job);
  EXPECT_EQ(folder.read("out.raw"), expected.substr(120, 12));
}

TEST_F(Render, AFailureOrAStopReplacesNothing) {
  folder.write("out.raw", "old");
  feed("abcdefghij");
  EXPECT_THAT([&] { run(job); }, testing::ThrowsMessage<Error>(HasSubstr("ends within a frame")));
  EXPECT_EQ(folder.read("out.raw"), "old");

  feed(std::string(4 << 20, 'a'));
  uint64_t frames = 0;
  const Outcome outcome = run(job, {.progress = [&](const Progress &it) { frames = it.frames; },
                                    .shouldStop = [&] { return frames > 5; }});
  EXPECT_TRUE(outcome.wasStopped);
  EXPECT_EQ(folder.read("out.raw"), "old");
  EXPECT_EQ(folder.read("out.partial.raw"), std::string(4 * outcome.frames, 'a'));
}

TEST_F(Render, TheCApiRunsAJob) {
  feed("abcd");
  glslcl_job *handle = nullptr;
  ASSERT_EQ(glslcl_job_create(&handle), GLSLCL_OK);
  for (const auto &[option, value] : Settings{{"effect", job.effects[0].files[0]},
                                              {"input", job.inputs[0]},
                                              {"output", job.output},
                                              {"param", "codes=1"}})
    EXPECT_EQ(glslcl_job_set(handle, option.c_str(), value.c_str()), GLSLCL_OK);
  EXPECT_EQ(glslcl_job_set(handle, "fit", "badly"), GLSLCL_ERROR_USAGE);
  EXPECT_THAT(glslcl_error_message(), HasSubstr("contain, cover, stretch"));
  EXPECT_EQ(glslcl_job_run(handle, nullptr), GLSLCL_OK);
  glslcl_job_release(handle);
  EXPECT_EQ(folder.read("out.raw"), "bcde");
}

// BT.2408 puts reference white at 58% of PQ and at 75% of HLG. BT.2087 gives red's coordinates.
TEST_F(Render, ColoursConvertByTheStandards) {
  const Renderer converter({});
  const auto converted = [&](std::array<double, 4> values, effect::Colour from, effect::Colour to) {
    const ImageInfo image = {.format = "rgba32f"};
    return firstTexel(
        converter.render({filled({.image = image, .colour = std::move(from)}, values)}, {},
                         FrameInfo{.image = image, .colour = std::move(to)}));
  };
  const auto near = [](std::array<double, 4> values) {
    return Pointwise(DoubleNear(0.002), values);
  };
  const effect::Colour pq = {Primaries::Bt2020, Transfer::Pq};
  EXPECT_THAT(converted({1, 1, 1, 1}, {}, pq), near({0.5807, 0.5807, 0.5807, 1}));
  EXPECT_THAT(converted({1, 1, 1, 1}, {}, {Primaries::Bt2020, Transfer::Hlg}),
              near({0.75, 0.75, 0.75, 1}));
  EXPECT_THAT(converted({1, 0, 0, 1}, {}, {Primaries::Bt2020, Transfer::Linear}),
              near({0.6274, 0.0691, 0.0164, 1}));
  // The peak of 1,000 nits becomes white, and 10 nits stay as they are.
  EXPECT_THAT(converted({0.7518, 0.7518, 0.7518, 1}, pq, {}), near({1, 1, 1, 1}));
  EXPECT_THAT(converted({0.2997, 0.2997, 0.2997, 1}, pq, {}), near({0.2459, 0.2459, 0.2459, 1}));
}

// The codes of a pure red at 10 bits and full range, worked out from H.273's equations.
TEST_F(Render, EachModelOfPlanesGivesItsCodesAndGoesBack) {
  const Renderer converter({});
  const Frame red = filled({.image = {.format = "rgba32f"}}, {0.5, 0, 0, 1});
  for (const auto &[model, codes] : {std::pair(Planes::YCgCo, std::array{128, 384, 768}),
                                     {Planes::ConstantLuminance, {234, 391, 791}},
                                     {Planes::ICtCpPq, {383, 399, 889}}}) {
    const Planes planes = {10, {1, 1}, {0, 0}, 0.2627, 0.0593, true, model};
    const Frame coded =
        converter.render({red}, {}, FrameInfo{.image = red.info.image, .planes = planes});
    for (size_t plane = 0; plane < 3; ++plane)
      EXPECT_NEAR(*reinterpret_cast<const uint16_t *>(coded.planes[plane].data), codes[plane], 1)
          << int(model);
    EXPECT_THAT(firstTexel(converter.render({coded}, {}, red.info)),
                Pointwise(DoubleNear(model == Planes::YCgCo ? 0.002 : 0.08),
                          std::array{0.5, 0.0, 0.0, 1.0}));
  }
}

TEST_F(Render, EachFieldKeepsItsOwnChroma) {
  const Frame fields({.image = {.width = 2, .height = 8},
                      .planes = Planes{.isInterlaced = true},
                      .fields = FrameInfo::TopFirst});
  std::ranges::fill(fields.bytes(0), std::byte{128});
  std::ranges::fill(fields.bytes(1), std::byte{128});
  for (size_t row = 0; row < 4; ++row)
    fields.bytes(2)[row] = std::byte(row % 2 ? 128 : 180);
  const Frame rgb = Renderer({}).render({fields}, {}, FrameInfo());
  for (size_t row = 0; row < 8; ++row)
    EXPECT_NEAR(int(rgb.bytes()[8 * row]), row % 2 ? 130 : 224, 1) << row;
}

TEST_F(Render, SizesFollowTheShapeThatIsShown) {
  const Frame dvd =
      filled({.image = {.width = 90, .height = 60}, .pixelAspect = 32.0 / 27}, {1, 1, 1, 1});
  const auto shapeFor = [&](const char *size) {
    job.set("size", size);
    const FrameInfo info = Renderer(job).describe({dvd});
    return std::array{double(info.image.width), double(info.image.height), info.pixelAspect};
  };
  EXPECT_THAT(shapeFor("160x"), ElementsAre(160, 90, 1));
  EXPECT_THAT(shapeFor("x45"), ElementsAre(80, 45, 1));
  EXPECT_THAT(shapeFor("45x45"), ElementsAre(45, 45, DoubleNear(16.0 / 9, 1e-9)));
  job.set("fit", "contain");
  const Frame boxed = Renderer(job).render({dvd});
  EXPECT_EQ(boxed.info.pixelAspect, 1);
  for (const auto &[row, code] : {std::pair(9, 0), {10, 255}, {34, 255}, {35, 0}})
    EXPECT_EQ(int(boxed.bytes()[(45 * row + 44) * 4]), code) << row;
}

struct Tone final : media::Sound {
  void read(int64_t first, std::span<float> samples) override {
    for (float &sample : samples)
      sample = float(0.01 * std::sin(2 * std::numbers::pi * 40 * double(first++) / 2048));
  }
};

// A tone in the middle of a bin has the magnitude 0.42 / 2 times its amplitude, in Blackman's
// window.
TEST(Sound, AToneHasWebAudiosSpectrum) {
  Graph graph;
  graph.inputs = {
      {.resource = graph.add({.size = {512, 2, 1}}), .sound = effect::Input::Shadertoy}};
  auto tone = std::make_unique<Tone>();
  tone->channels = 1;
  Listener listener(graph, std::move(tone));
  for (const double smoothed : {0.2, 0.36}) {
    std::vector<Frame> inputs(1);
    listener.fill(inputs, 4096.0 / Listener::kRate);
    const auto byteAt = [&](size_t x) {
      return 255 * reinterpret_cast<float *>(inputs[0].planes[0].data)[4 * x];
    };
    const auto byteFor = [&](double gain) {
      return std::floor((20 * std::log10(0.01 * gain * smoothed) + 100) / 70 * 255);
    };
    EXPECT_NEAR(byteAt(40), byteFor(0.21), 0.01);
    EXPECT_NEAR(byteAt(41), byteFor(0.125), 0.01);
    EXPECT_EQ(byteAt(50), 0);
    EXPECT_NEAR(byteAt(512 + 13), 129, 0.01); // the wave's first peak
  }
}

} // namespace
} // namespace glslcl::render
