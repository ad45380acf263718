// composite.comp beside libpixman.
#include "fixture.h"

#include <pixman.h>

#include <map>

namespace glslcl::test {
namespace {

constexpr int kFirstBlend = 14, kFirstNonSeparable = 25, kFirstDisjoint = 29, kOperatorCount = 53;

pixman_op_t operatorOf(int mode) {
  if (mode < kFirstDisjoint)
    return pixman_op_t(mode < kFirstBlend ? mode : PIXMAN_OP_MULTIPLY + mode - kFirstBlend);
  return pixman_op_t(PIXMAN_OP_DISJOINT_CLEAR + (mode - kFirstDisjoint) / 12 * 16 +
                     (mode - kFirstDisjoint) % 12);
}

bool isNonSeparable(int mode) { return mode >= kFirstNonSeparable && mode < kFirstDisjoint; }

// As a little-endian host has them.
const std::map<std::string_view, pixman_format_code_t> kSurfaces = {
    {"rgba8", PIXMAN_a8b8g8r8},       {"bgra8", PIXMAN_a8r8g8b8},
    {"bgrx8", PIXMAN_x8r8g8b8},       {"rgbx8", PIXMAN_x8b8g8r8},
    {"rgb565", PIXMAN_r5g6b5},        {"a8", PIXMAN_a8},
    {"rgb10_a2", PIXMAN_a2b10g10r10}, {"bgr10_a2", PIXMAN_a2r10g10b10},
    {"rgb10_x2", PIXMAN_x2b10g10r10}, {"bgr10_x2", PIXMAN_x2r10g10b10},
    {"rgba32f", PIXMAN_rgba_float}};

using PixmanHandle = std::shared_ptr<pixman_image_t>;

// A row must be whole words.
class PixmanImage {
public:
  explicit PixmanImage(Plane plane, Format format = "rgba8")
      : plane_(std::move(plane)), format_(format),
        words_(plane_.texels.size() * format.bytes() / 4),
        image_(pixman_image_create_bits(kSurfaces.at(format.name()), plane_.width, plane_.height,
                                        words_.data(), plane_.width * format.bytes()),
               pixman_image_unref) {
    format.encode(std::span<const double>(plane_.values()),
                  std::as_writable_bytes(std::span(words_)));
  }
  PixmanImage(const PixmanImage &) = delete;

  pixman_image_t *get() const { return image_.get(); }
  Plane plane() {
    format_.decode(std::as_bytes(std::span(words_)), plane_.values());
    return plane_;
  }

private:
  Plane plane_;
  Format format_;
  std::vector<uint32_t> words_;
  PixmanHandle image_;
};

// The blend modes have special cases at 0 and 1, so those are made common.
Plane premultipliedNoise(int width, int height) {
  Plane plane = noise(width, height);
  for (Color &color : plane.texels) {
    for (double &value : color)
      value = std::clamp(1.4 * value - 0.2, 0.0, 1.0);
    color[3] = std::round(color[3] / kCode) * kCode;
    for (int channel = 0; channel < 3; ++channel)
      color[channel] = std::round(color[channel] * color[3] / kCode) * kCode;
  }
  return plane;
}

class Composite : public ShaderTest {
protected:
  static Plane composited(const Program &program, int mode, const Plane &dst) {
    Image target = upload(dst);
    program.bind("dst", target);
    program.setUniform("mode", {mode});
    cover(program, dst.width, dst.height);
    return download(target);
  }
};

TEST_F(Composite, EveryOperatorMatchesPixman) {
  Plane src = premultipliedNoise(83, 61), dst = premultipliedNoise(81, 59);
  Program program = load("composite.comp");
  program.bind("src", upload(src));
  for (int mode = 0; mode < kOperatorCount; ++mode) {
    SCOPED_TRACE("mode " + std::to_string(mode));
    PixmanImage source(src), expected(dst);
    pixman_image_composite32(operatorOf(mode), source.get(), nullptr, expected.get(), 0, 0, 0, 0, 0,
                             0, dst.width, dst.height);
    expectNear(composited(program, mode, dst), expected.plane(), 1.01);
  }
}

// The rectangle hangs over the edges of all three images.
TEST_F(Composite, MaskOffsetsAndRectangleMatchPixman) {
  Plane src = premultipliedNoise(70, 40), dst = premultipliedNoise(81, 59);
  Plane coverage = premultipliedNoise(66, 50);
  for (Color &color : coverage.texels)
    color[0] = color[3]; // pixman reads alpha, the shader red
  Program program = load("composite.comp", {{"MASK", ""}});
  program.bind("src", upload(src));
  program.bind("mask", upload(coverage, "r8"));
  program.setUniform("origin", {13, -2});
  program.setUniform("extent", {75, 47});
  program.setUniform("srcOrigin", {-3, 1});
  program.setUniform("maskOrigin", {5, -4});

  // Pixman's non-separable modes mask green twice and blue never, so it masks in a step of its own.
  PixmanImage source(src), mask(coverage), masked({75, 47}, "rgba32f");
  pixman_image_composite32(PIXMAN_OP_SRC, source.get(), mask.get(), masked.get(), -3, 1, 5, -4, 0,
                           0, 75, 47);
  for (int mode = 0; mode < kOperatorCount; ++mode) {
    SCOPED_TRACE("mode " + std::to_string(mode));
    PixmanImage expected(dst);
    if (isNonSeparable(mode))
      pixman_image_composite32(operatorOf(mode), masked.get(), nullptr, expected.get(), 0, 0, 0, 0,
                               13, -2, 75, 47);
    else
      pixman_image_composite32(operatorOf(mode), source.get(), mask.get(), expected.get(), -3, 1, 5,
                               -4, 13, -2, 75, 47);
    expectNear(composited(program, mode, dst), expected.plane(), 2.01);
  }
}

TEST_F(Composite, StraightAlphaWithOpacityAndAFixedMode) {
  Plane src = noise(33, 21), dst = noise(33, 21, 1);
  Program program =
      load("composite.comp", {{"STRAIGHT", ""}, {"MODE", "OVER"}, {"FORMAT", "rgba16"}});
  Image target = upload(dst, "rgba16");
  program.bind("src", upload(src, "rgba16"));
  program.bind("dst", target);
  program.setUniform("opacity", {0.75f});
  cover(program, 33, 21);
  Plane expected = paint(33, 21, [&](int x, int y) {
    Color s = src.at(x, y), d = dst.at(x, y);
    double above = 0.75 * s[3], alpha = above + d[3] * (1 - above);
    auto mixed = [&](int channel) { return std::lerp(d[channel], s[channel], above / alpha); };
    return Color{mixed(0), mixed(1), mixed(2), alpha};
  });
  expectNear(download(target), expected, 0.01);
}

TEST_F(Composite, RectanglesThatOverlapKeepTheirOrderInAnyDispatch) {
  const Plane src = premultipliedNoise(72, 40), dst = premultipliedNoise(84, 59);
  const Plane coverage = premultipliedNoise(68, 50);
  PixmanImage source(src, "rgba32f"), mask(coverage, "a8"), expected(dst, "rgba32f");
  std::mt19937 random(5);
  const auto within = [&](int low, int high) { return low + int(random() % (high - low)); };
  std::vector<std::array<int32_t, 8>> list(60);
  for (std::array<int32_t, 8> &r : list) {
    r = {within(-9, 84), within(-9, 59), within(0, 40),  within(0, 30),
         within(-5, 60), within(-5, 30), within(-5, 50), within(-5, 40)};
    pixman_image_composite32(PIXMAN_OP_OVER, source.get(), mask.get(), expected.get(), r[4], r[5],
                             r[6], r[7], r[0], r[1], r[2], r[3]);
  }
  const Program program =
      load("composite.comp", {{"RECTANGLES", ""}, {"ALPHA_MASK", ""}, {"MODE", "OVER"}});
  const Buffer buffer = context().createBuffer(sizeof list[0] * list.size());
  buffer.upload(std::as_bytes(std::span(list)));
  program.bind("Rectangles", buffer);
  program.bind("src", upload(src, "bgra8"));
  program.bind("mask", upload(coverage, "a8"));
  for (const auto &[x, y] : {std::pair(1, 1), {1, 7}, {3, 59}, {9, 100}}) {
    const Image target = upload(dst, "rgba32f");
    program.bind("dst", target);
    program.dispatch(x, y);
    expectNear(download(target), expected.plane(), 0.01);
  }
}

// Seeded combinations. Pixman's target holds floats, which makes it compute in floats too, and the
// result is then rounded to our target's format.
class RandomComposite : public ShaderTest {
protected:
  static constexpr int kWidth = 44, kHeight = 23;

  int below(int end) { return int(random_() % end); }
  // Pixman's fixed point and a float both hold such a value exactly.
  float real(int low, int high) { return float(low) + float(below(64 * (high - low))) / 64; }
  Format surface() { return std::next(kSurfaces.begin(), below(kSurfaces.size()))->first; }

  // Its colours are valid, which means no greater than alpha, after rounding to the format too.
  Plane picture(int width, int height, Format format) {
    Plane plane = {width, height};
    const double alphas = format.bits(3) == 2 ? 3 : 255;
    for (Color &color : plane.texels) {
      const auto value = [&] { return std::clamp((below(358) - 51) * kCode, 0.0, 1.0); };
      color[3] = format.bits(3) ? std::round(value() * alphas) / alphas : 1;
      for (int channel = 0; channel < 3; ++channel)
        color[channel] = value() * color[3];
    }
    return PixmanImage(plane, format).plane();
  }

  void transform(const Program &program, const std::string &name, pixman_image_t *image,
                 bool hasFilter) {
    std::array<float, 9> columns = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    for (const int at : {0, 1, 3, 4, 6, 7})
      columns[at] = below(4) ? real(-2, 2) * (at > 4 ? 8.0F : 1.0F) : columns[at];
    if (!hasFilter) // so that few pixels lie exactly on a gradient's hard edge
      columns[6] += 0x1p-11F;
    pixman_transform_t matrix;
    for (int at = 0; at < 9; ++at)
      matrix.matrix[at % 3][at / 3] = pixman_double_to_fixed(columns[at]);
    const int repeat = below(4), filter = below(2);
    pixman_image_set_transform(image, &matrix);
    pixman_image_set_repeat(image, pixman_repeat_t(repeat));
    pixman_image_set_filter(image, filter ? PIXMAN_FILTER_BILINEAR : PIXMAN_FILTER_NEAREST, nullptr,
                            0);
    program.setUniform(name + "Transform", std::span<const float>(columns));
    program.setUniform(name + "Repeat", {repeat});
    if (hasFilter)
      program.setUniform(name + "Filter", {filter});
  }

  pixman_color_t color(std::vector<float> &straight, bool premultiplies = false) {
    std::array<int, 4> codes = {below(256), below(256), below(256), below(2) ? 255 : below(256)};
    for (const int code : codes)
      straight.push_back(float(code) / 255);
    const auto part = [&](int code) {
      return uint16_t(std::lround(257.0 * code * (premultiplies ? codes[3] * kCode : 1)));
    };
    return {part(codes[0]), part(codes[1]), part(codes[2]), uint16_t(257 * codes[3])};
  }

  PixmanHandle gradient(const Program &program, bool isRadial) {
    std::vector<float> places(2 + below(5)), colors;
    for (size_t i = 0; i < places.size(); ++i)
      places[i] = float(10 * i + below(10)) / 64;
    places.back() = below(2) ? 1 : places.back();
    std::vector<pixman_gradient_stop_t> stops;
    stops.reserve(places.size());
    for (const float place : places)
      stops.push_back({pixman_double_to_fixed(place), color(colors)});
    program.setUniform("stops.count", {int(stops.size())});
    program.setUniform("stops.at", std::span<const float>(places));
    program.setUniform("stops.color", std::span<const float>(colors));
    const std::array from = {real(-20, 20), real(-20, 20), real(0, 10)};
    const std::array to = {from[0] + real(5, 30), real(-20, 20), real(0, 50)};
    program.setUniform("from", std::span<const float>(from).first(2 + isRadial));
    program.setUniform("to", std::span<const float>(to).first(2 + isRadial));
    const auto fixed = [](float value) { return pixman_double_to_fixed(value); };
    const pixman_point_fixed_t a = {fixed(from[0]), fixed(from[1])},
                               b = {fixed(to[0]), fixed(to[1])};
    return {isRadial ? pixman_image_create_radial_gradient(&a, &b, fixed(from[2]), fixed(to[2]),
                                                           stops.data(), stops.size())
                     : pixman_image_create_linear_gradient(&a, &b, stops.data(), stops.size()),
            pixman_image_unref};
  }

  void compareOnce(const Program &program, const std::string &kind, const std::string &masking,
                   int mode) {
    const Format srcFormat = surface(), maskFormat = surface(), dstFormat = surface();
    SCOPED_TRACE(testing::Message()
                 << kind << ' ' << srcFormat.name() << ", " << masking << ' ' << maskFormat.name()
                 << ", onto " << dstFormat.name() << ", mode " << mode);
    PixmanImage src(picture(20, 13, srcFormat), srcFormat),
        mask(picture(28, 9, maskFormat), maskFormat);
    PixmanImage expected(picture(kWidth, kHeight, dstFormat), "rgba32f");
    PixmanHandle made;
    if (kind == "IMAGE") {
      program.bind("src", upload(src.plane(), srcFormat));
    } else if (kind == "SOLID") {
      std::vector<float> straight;
      const pixman_color_t solid = color(straight, true);
      made = {pixman_image_create_solid_fill(&solid), pixman_image_unref};
      program.setUniform("color", std::span<const float>(straight));
    } else {
      made = gradient(program, kind == "RADIAL");
    }
    pixman_image_t *source = made ? made.get() : src.get();
    if (kind != "SOLID")
      transform(program, "src", source, !made);
    const bool hasMask = masking != "NO_MASK";
    if (hasMask) {
      program.bind("mask", upload(mask.plane(), maskFormat));
      transform(program, "mask", mask.get(), true);
      pixman_image_set_component_alpha(mask.get(), masking == "COMPONENT_ALPHA");
    }
    const Image target = upload(expected.plane(), dstFormat);
    program.bind("dst", target);
    program.setUniform("mode", {mode});
    cover(program, kWidth, kHeight);

    PixmanImage masked({kWidth, kHeight}, "rgba32f");
    const auto paint = [](pixman_op_t op, pixman_image_t *from, pixman_image_t *through,
                          pixman_image_t *to) {
      pixman_image_composite32(op, from, through, to, 0, 0, 0, 0, 0, 0, kWidth, kHeight);
    };
    pixman_image_t *through = hasMask ? mask.get() : nullptr;
    if (isNonSeparable(mode)) { // as in MaskOffsetsAndRectangleMatchPixman
      paint(PIXMAN_OP_SRC, source, through, masked.get());
      paint(operatorOf(mode), masked.get(), nullptr, expected.get());
    } else {
      paint(operatorOf(mode), source, through, expected.get());
    }
    expectMostlyNear(download(target), expected.plane(), dstFormat);
  }

  // Within a code of 8 bits, beyond the rounding of the store. Up to 1 pixel in 100 may lie on the
  // other side of a step in a gradient or a blend function.
  static void expectMostlyNear(const Plane &got, const Plane &expected, Format format) {
    size_t differing = 0;
    std::string first;
    for (size_t i = 0; i < got.texels.size(); ++i) {
      bool isNear = true;
      for (unsigned channel = 0; channel < 4; ++channel)
        isNear &= format.bits(channel) == 0 ||
                  std::abs(std::clamp(got.texels[i][channel], 0.0, 1.0) -
                           std::clamp(expected.texels[i][channel], 0.0, 1.0)) <=
                      kCode + 0.5 / (std::exp2(format.bits(channel)) - 1);
      if (!isNear && differing++ == 0)
        first = testing::PrintToString(std::tuple(i, got.texels[i], expected.texels[i]));
    }
    EXPECT_LE(differing, got.texels.size() / 100) << first;
  }

  std::mt19937 random_{26};
};

TEST_F(RandomComposite, AgreesWithPixman) {
  const bool isExhaustive = std::getenv("GLSLCL_EXHAUSTIVE");
  const std::array<std::string, 3> masks = {"COMPONENT_ALPHA", "ALPHA_MASK", "NO_MASK"};
  size_t turn = 0;
  for (const std::string kind : {"IMAGE", "LINEAR", "RADIAL", "SOLID"}) {
    for (int i = 0; i < (isExhaustive ? 3 : 1); ++i) {
      const std::string &masking = masks[turn++ % 3];
      // One unoptimised kernel serves all formats.
      const Program program =
          load("composite.comp", {{kind, ""}, {masking, ""}, {"TRANSFORM", ""}}, false);
      for (int round = 0; round < (isExhaustive ? 20 : 2) * kOperatorCount; ++round)
        if (masking != "COMPONENT_ALPHA" ||
            !isNonSeparable(round % kOperatorCount)) // pixman has none
          compareOnce(program, kind, masking, round % kOperatorCount);
    }
  }
}

} // namespace
} // namespace glslcl::test
