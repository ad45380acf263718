// composite.comp beside libpixman.
#include "fixture.h"

#include <pixman.h>

namespace glslcl::test {
namespace {

// In the order of the shader's constants.
constexpr pixman_op_t kOperators[] = {
    PIXMAN_OP_CLEAR,      PIXMAN_OP_SRC,           PIXMAN_OP_DST,
    PIXMAN_OP_OVER,       PIXMAN_OP_OVER_REVERSE,  PIXMAN_OP_IN,
    PIXMAN_OP_IN_REVERSE, PIXMAN_OP_OUT,           PIXMAN_OP_OUT_REVERSE,
    PIXMAN_OP_ATOP,       PIXMAN_OP_ATOP_REVERSE,  PIXMAN_OP_XOR,
    PIXMAN_OP_ADD,        PIXMAN_OP_SATURATE,      PIXMAN_OP_MULTIPLY,
    PIXMAN_OP_SCREEN,     PIXMAN_OP_OVERLAY,       PIXMAN_OP_DARKEN,
    PIXMAN_OP_LIGHTEN,    PIXMAN_OP_COLOR_DODGE,   PIXMAN_OP_COLOR_BURN,
    PIXMAN_OP_HARD_LIGHT, PIXMAN_OP_SOFT_LIGHT,    PIXMAN_OP_DIFFERENCE,
    PIXMAN_OP_EXCLUSION,  PIXMAN_OP_HSL_HUE,       PIXMAN_OP_HSL_SATURATION,
    PIXMAN_OP_HSL_COLOR,  PIXMAN_OP_HSL_LUMINOSITY};

class PixmanImage {
public:
  // Floats are RGBA in memory, and so is a8b8g8r8 on a little-endian host.
  explicit PixmanImage(Plane plane, Format format = "rgba8")
      : plane_(std::move(plane)), format_(format),
        words_(plane_.texels.size() * format.bytes() / 4),
        image_(pixman_image_create_bits(format.bytes() == 4 ? PIXMAN_a8b8g8r8 : PIXMAN_rgba_float,
                                        plane_.width, plane_.height, words_.data(),
                                        plane_.width * format.bytes())) {
    format.encode(std::span<const double>(plane_.values()),
                  std::as_writable_bytes(std::span(words_)));
  }
  PixmanImage(const PixmanImage &) = delete;
  ~PixmanImage() { pixman_image_unref(image_); }

  pixman_image_t *get() const { return image_; }
  Plane plane() {
    format_.decode(std::as_bytes(std::span(words_)), plane_.values());
    return plane_;
  }

private:
  Plane plane_;
  Format format_;
  std::vector<uint32_t> words_;
  pixman_image_t *image_;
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
  for (int mode = 0; mode < int(std::size(kOperators)); ++mode) {
    SCOPED_TRACE("mode " + std::to_string(mode));
    PixmanImage source(src), expected(dst);
    pixman_image_composite32(kOperators[mode], source.get(), nullptr, expected.get(), 0, 0, 0, 0, 0,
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
  for (int mode = 0; mode < int(std::size(kOperators)); ++mode) {
    SCOPED_TRACE("mode " + std::to_string(mode));
    PixmanImage expected(dst);
    if (kOperators[mode] >= PIXMAN_OP_HSL_HUE)
      pixman_image_composite32(kOperators[mode], masked.get(), nullptr, expected.get(), 0, 0, 0, 0,
                               13, -2, 75, 47);
    else
      pixman_image_composite32(kOperators[mode], source.get(), mask.get(), expected.get(), -3, 1, 5,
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

} // namespace
} // namespace glslcl::test
