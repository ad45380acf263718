// The rasterised cube beside a ray-traced one.
#include "fixture.h"

namespace glslcl::test {
namespace {

using Vector = std::array<double, 3>;

double dotOf(const Vector &a, const Vector &b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Vector unit(const Vector &v) {
  double length = std::sqrt(dotOf(v, v));
  return {v[0] / length, v[1] / length, v[2] / length};
}

struct CubeView {
  double yaw, pitch;

  Vector toModel(const Vector &v) const {
    double y = v[1] * std::cos(pitch) + v[2] * std::sin(pitch);
    double z = v[2] * std::cos(pitch) - v[1] * std::sin(pitch);
    return {v[0] * std::cos(yaw) - z * std::sin(yaw), y, v[0] * std::sin(yaw) + z * std::cos(yaw)};
  }

  // The slab method: the ray is inside once it has entered all three and left none.
  Color trace(double x, double y) const {
    Vector eye = toModel({0, 0, 6}), ray = unit(toModel({x, y, -3})), normal = {};
    double enters = 0, leaves = 1e9;
    for (int axis = 0; axis < 3; ++axis) {
      double side = ray[axis] > 0 ? -1 : 1;
      leaves = std::min(leaves, (-side - eye[axis]) / ray[axis]);
      if (double t = (side - eye[axis]) / ray[axis]; t > enters) {
        enters = t;
        (normal = {})[axis] = side;
      }
    }
    if (enters > leaves)
      return {};

    Vector light = unit(toModel({0.3, 0.6, 0.75})), point, halfway;
    int cells = 0;
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] = eye[axis] + enters * ray[axis];
      halfway[axis] = light[axis] - ray[axis];
      cells += int(std::floor(2 * point[axis] - normal[axis] / 2));
    }
    double lit = (cells % 2 ? 0.8 : 1) * (0.45 + 0.65 * std::max(dotOf(normal, light), 0.0));
    double highlight = 0.3 * std::pow(std::max(dotOf(normal, unit(halfway)), 0.0), 24);
    Color color = {0, 0, 0, 1};
    for (int axis = 0; axis < 3; ++axis)
      color[axis] = std::min((0.55 + 0.45 * point[axis]) * lit + highlight, 1.0);
    return color;
  }
};

using Cube = ShaderTest;

// Between them, the views put every face both in front and behind.
TEST_F(Cube, MatchesARayTracerButForAFewPixelsOnEdges) {
  constexpr int kSide = 800;
  Program program = load("cube.comp");
  for (CubeView view : {CubeView{0.6, 0.5}, CubeView{3.9, -0.7}}) {
    program.setUniform("yaw", {float(view.yaw)});
    program.setUniform("pitch", {float(view.pitch)});
    Plane got = render(program, kSide, kSide);
    int wrong = 0, covered = 0;
    for (int i = 0; i < kSide * kSide; i += 3) {
      int row = i / kSide;
      Color expected = view.trace((2.0 * (i % kSide) + 1) / kSide - 1, 1 - (2.0 * row + 1) / kSide);
      covered += expected[3] > 0;
      wrong += !std::ranges::equal(got.texels[i], expected,
                                   [](double a, double b) { return std::abs(a - b) <= kCode; });
    }
    EXPECT_GT(covered, kSide * kSide / 10);
    EXPECT_LT(wrong, covered / 2000);
  }
}

} // namespace
} // namespace glslcl::test
