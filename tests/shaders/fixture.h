// Runs a shipped shader on pictures that the host holds as doubles.
#pragma once

#include "glslcl/runtime.hpp"
#include "support/support.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace glslcl::test {

using Color = std::array<double, 4>;
constexpr double kCode = 1.0 / 255;

struct Plane {
  int width, height;
  std::vector<Color> texels = std::vector<Color>(size_t(width) * height);

  // Beyond the edge lies the nearest texel.
  const Color &at(int x, int y) const {
    return texels[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)];
  }
  std::span<double> values() { return {texels.data()->data(), texels.size() * 4}; }
};

template <class ColorAt>
Plane paint(int width, int height, ColorAt colorAt) {
  Plane plane = {width, height};
  for (int i = 0; i < width * height; ++i)
    plane.texels[i] = colorAt(i % width, i / width);
  return plane;
}

// Whole 8-bit codes from `least` to `most`.
inline Plane noise(int width, int height, unsigned least = 0, unsigned most = 255) {
  std::mt19937 random(width * 1000 + height + least);
  Plane plane = {width, height};
  for (double &value : plane.values())
    value = (least + random() % (most - least + 1)) * kCode;
  return plane;
}

// Expectations are clamped to 0..1, as the stores are.
inline void expectNear(const Plane &got, const Plane &expected, double codes, int channels = 4) {
  ASSERT_EQ(got.texels.size(), expected.texels.size());
  for (size_t i = 0; i < got.texels.size(); ++i)
    for (int channel = 0; channel < channels; ++channel)
      ASSERT_NEAR(got.texels[i][channel] / kCode,
                  std::clamp(expected.texels[i][channel], 0.0, 1.0) / kCode, codes)
          << "at " << i % got.width << ',' << i / got.width << ", channel " << channel;
}

class ShaderTest : public testing::Test {
protected:
  static const Context &context() {
    static const Context shared;
    return shared;
  }

  static Program load(const std::string &name,
                      std::vector<std::pair<std::string, std::string>> macros = {},
                      bool optimize = true) {
    ProgramOptions options{.optimize = optimize};
    options.compile.macros = std::move(macros);
    options.compile.includer = fileIncluder();
    const std::string path = sourcePath("shaders/" + name);
    return context().createProgram({Source{path, readFile(path)}}, options);
  }

  static Image blank(int width, int height, Format format = "rgba8") {
    return context().createImage({ImageType::D2, format, uint32_t(width), uint32_t(height)});
  }

  static Image upload(Plane plane, Format format = "rgba8") {
    Image image = blank(plane.width, plane.height, format);
    std::vector<std::byte> bytes(image.info().bytes());
    format.encode(std::span<const double>(plane.values()), bytes);
    image.upload(bytes);
    return image;
  }

  static Plane download(const Image &image) {
    Plane plane = {int(image.info().width), int(image.info().height)};
    std::vector<std::byte> bytes(image.info().bytes());
    image.download(bytes);
    image.info().format.decode(bytes, plane.values());
    return plane;
  }

  static void cover(const Program &program, int width, int height) {
    program.dispatch((width + 15) / 16, (height + 15) / 16);
  }

  // Binds a new `dst`, runs over all of it and returns it.
  static Plane render(const Program &program, int width, int height, Format format = "rgba8") {
    Image dst = blank(width, height, format);
    program.bind("dst", dst);
    cover(program, width, height);
    return download(dst);
  }
};

} // namespace glslcl::test
