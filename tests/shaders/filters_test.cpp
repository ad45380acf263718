// The filters and warps beside their textbook definitions, in doubles.
#include "fixture.h"

#include <numbers>

namespace glslcl::test {
namespace {

constexpr int kWidth = 53, kHeight = 37;
constexpr double kRounding = 0.51; // of the store, in codes
// A GPU's texture unit has eight bits of weight, which shows in noise.
constexpr double kFiltered = 2;

// The average of the texels near (x, y), by weight(dx, dy, texel).
template <class Weight>
Color averaged(const Plane &src, double x, double y, double reach, Weight weight) {
  Color sum = {};
  double total = 0;
  for (int v = std::ceil(y - reach); v <= y + reach; ++v)
    for (int u = std::ceil(x - reach); u <= x + reach; ++u) {
      double w = weight(u - x, v - y, src.at(u, v));
      total += w;
      for (int channel = 0; channel < 4; ++channel)
        sum[channel] += w * src.at(u, v)[channel];
    }
  for (double &value : sum)
    value /= total;
  return sum;
}

// Texel centres lie at halves.
Color bilinearAt(const Plane &src, double x, double y) {
  return averaged(src, x - 0.5, y - 0.5, 1, [](double dx, double dy, const Color &) {
    return (1 - std::abs(dx)) * (1 - std::abs(dy));
  });
}

double bell(double distance, double sigma) { return std::exp(-std::pow(distance / sigma, 2) / 2); }

class Filters : public ShaderTest {
protected:
  Program filter(const std::string &name) {
    Program program = load(name);
    program.bind("src", upload(src));
    return program;
  }
  template <class ColorAt>
  void expectPicture(const Program &program, ColorAt colorAt, double codes = kRounding) {
    expectNear(render(program, kWidth, kHeight), paint(kWidth, kHeight, colorAt), codes);
  }

  Plane src = noise(kWidth, kHeight);
};

TEST_F(Filters, GaussianOnBothAxesAndOnOne) {
  Program program = filter("gaussian.comp");
  program.setUniform("sigma", {1.5f});
  for (float alongY : {1.0f, 0.0f}) {
    program.setUniform("axes", {1.0f, alongY});
    expectPicture(program, [&](int x, int y) {
      return averaged(src, x, y, 5, [&](double dx, double dy, const Color &) {
        return dy != 0 && alongY == 0 ? 0 : bell(std::hypot(dx, dy), 1.5);
      });
    });
  }
}

TEST_F(Filters, Bilateral) {
  Program program = filter("bilateral.comp");
  program.setUniform("radius", {2});
  program.setUniform("sigmaColor", {0.3f});
  expectPicture(program, [&](int x, int y) {
    Color centre = src.at(x, y);
    return averaged(src, x, y, 2, [&](double dx, double dy, const Color &tap) {
      double apart = std::hypot(tap[0] - centre[0], tap[1] - centre[1], tap[2] - centre[2]);
      return bell(std::hypot(dx, dy), 2) * bell(apart, 0.3);
    });
  });
}

TEST_F(Filters, Sharpen) {
  Program program = filter("sharpen.comp");
  program.setUniform("amount", {0.7f});
  expectPicture(program, [&](int x, int y) {
    Color color = src.at(x, y),
          blurred = averaged(src, x, y, 1, [](double dx, double dy, const Color &) {
            return std::exp2(-std::abs(dx) - std::abs(dy));
          });
    for (int channel = 0; channel < 3; ++channel)
      color[channel] = std::lerp(blurred[channel], color[channel], 1.7);
    return color;
  });
}

TEST_F(Filters, Sobel) {
  constexpr int kMatrix[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
  expectPicture(filter("sobel.comp"), [&](int x, int y) {
    double across = 0, down = 0;
    for (int i = 0; i < 9; ++i) {
      int row = i / 3, column = i % 3;
      Color tap = src.at(x + column - 1, y + row - 1);
      double luma = 0.299 * tap[0] + 0.587 * tap[1] + 0.114 * tap[2];
      across += kMatrix[row][column] * luma;
      down += kMatrix[column][row] * luma;
    }
    double edge = std::hypot(across, down) / 4;
    return Color{edge, edge, edge, 1};
  });
}

// Both resizes grow one axis and shrink the other.
TEST_F(Filters, BilinearResize) {
  Plane expected = paint(90, 23, [&](int x, int y) {
    return bilinearAt(src, (x + 0.5) * kWidth / 90, (y + 0.5) * kHeight / 23);
  });
  expectNear(render(filter("resize_bilinear.comp"), 90, 23), expected, kFiltered);
}

TEST_F(Filters, LanczosResize) {
  auto sinc = [](double x) {
    return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
  };
  auto window = [&](double x) { return std::abs(x) < 3 ? sinc(x) * sinc(x / 3) : 0; };
  Plane expected = paint(90, 15, [&](int x, int y) {
    return averaged(src, (x + 0.5) * kWidth / 90 - 0.5, (y + 0.5) * kHeight / 15 - 0.5, 8,
                    [&](double dx, double dy, const Color &) {
                      return window(dx) * window(dy * 15 / kHeight);
                    });
  });
  expectNear(render(filter("resize_lanczos.comp"), 90, 15), expected, 0.6);
}

TEST_F(Filters, ToneMap) {
  for (Color &color : src.texels)
    for (int channel = 0; channel < 3; ++channel)
      color[channel] = std::exp2(16 * color[channel] - 12);
  Program program = load("tonemap.comp");
  program.bind("src", upload(src, "rgba32f"));
  program.setUniform("exposure", {-1.0f});
  expectPicture(program, [&](int x, int y) {
    Color color = src.at(x, y);
    for (int channel = 0; channel < 3; ++channel) {
      double light = color[channel] / 2, mapped = (light + light * light / 16) / (1 + light);
      color[channel] =
          mapped <= 0.0031308 ? 12.92 * mapped : 1.055 * std::pow(mapped, 1 / 2.4) - 0.055;
    }
    return color;
  });
}

TEST_F(Filters, HistogramEqualisation) {
  src = noise(kWidth, kHeight, 70, 150);
  Buffer counts = context().createBuffer(1024), curve = context().createBuffer(1024);
  Program count = filter("histogram.comp"), cumulate = load("histogram_curve.comp");
  Program equalize = filter("equalize.comp");
  count.bind("Histogram", counts);
  cover(count, kWidth, kHeight);
  cumulate.bind("Histogram", counts);
  cumulate.bind("Curve", curve);
  cumulate.dispatch(1);
  equalize.bind("Curve", curve);

  auto levelOf = [](const Color &c) {
    return int((77 * c[0] + 150 * c[1] + 29 * c[2]) * 255 / 256 + 0.5001);
  };
  std::vector<int> levels(src.texels.size());
  std::ranges::transform(src.texels, levels.begin(), levelOf);
  std::ranges::sort(levels);
  auto rankOf = [&](int level) {
    return double(std::ranges::upper_bound(levels, level) - levels.begin());
  };
  expectPicture(equalize, [&](int x, int y) {
    Color color = src.at(x, y);
    int level = levelOf(color);
    double mapped = (rankOf(level) - rankOf(levels[0])) / (levels.size() - rankOf(levels[0]));
    for (int channel = 0; channel < 3; ++channel)
      color[channel] += mapped - level * kCode;
    return color;
  });
}

TEST_F(Filters, BothStabilisersWarpBothPlanes) {
  Plane luma = noise(76, 44), chroma = noise(38, 22);
  // `scale` luma texels make one of the plane's.
  auto warped = [](const Plane &plane, int scale) {
    return paint(plane.width, plane.height, [&](int column, int row) {
      double x = (column + 0.5) * scale - 38, y = (row + 0.5) * scale - 22;
      return bilinearAt(plane, (0.9 * x - 0.15 * y + 6.3 + 38) / scale,
                        (0.1 * x + 1.05 * y - 2.6 + 22) / scale);
    });
  };
  for (auto [name, codes] :
       {std::pair("stabilize_sampler.comp", kFiltered), {"stabilize_load.comp", kRounding}}) {
    SCOPED_TRACE(name);
    Program program = load(name);
    Image lumaOut = blank(76, 44, "r8"), chromaOut = blank(38, 22, "rg8");
    program.bind("lumaIn", upload(luma, "r8"));
    program.bind("chromaIn", upload(chroma, "rg8"));
    program.bind("luma", lumaOut);
    program.bind("chroma", chromaOut);
    program.setUniform("motion", {0.9f, 0.1f, -0.15f, 1.05f, 6.3f, -2.6f});
    cover(program, 38, 22);
    expectNear(download(lumaOut), warped(luma, 1), codes, 1);
    expectNear(download(chromaOut), warped(chroma, 2), codes, 2);
  }
}

} // namespace
} // namespace glslcl::test
