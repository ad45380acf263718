#include "opencl/tune/polynomials.h"

#include <cmath>
#include <numbers>

namespace glslcl::opencl {

using namespace ir;
using std::numbers::ln2;
using std::numbers::log2e;
using std::numbers::pi;

static Expr horner(Expr x, llvm::ArrayRef<double> highestFirst) {
  Expr sum = x.with(highestFirst[0]);
  for (double coefficient : highestFirst.drop_front())
    sum = sum.apply(Op::Fma, x, coefficient);
  return sum;
}

// 2^n * 2^f with |f| <= 1/2, where the Taylor series of degree 6 is good to 2 ULP.
Expr polynomialExp2(Expr x) {
  x = clamp(x, -127.0, 128.0);
  Expr whole = x.with(x.builder().conversion(Op::RoundToInt, x, Scalar::Int));
  std::array<double, 7> series{};
  series.back() = 1;
  for (unsigned k = 1; k < series.size(); ++k)
    series[6 - k] = series[7 - k] * ln2 / k;
  Expr fraction = horner(x - whole.to(Scalar::Float), series).as(Scalar::Int);
  return (fraction + (whole << 23)).as(Scalar::Float);
}

// x = 2^n * m with m within a factor sqrt(2) of 1, and ln m = 2 atanh((m - 1) / (m + 1)).
Expr polynomialLog2(Expr x) {
  constexpr int kBitsOfRootHalf = 0x3f3504f3;
  Expr bits = x.as(Scalar::Int), whole = (bits - kBitsOfRootHalf) >> 23;
  Expr m = (bits - (whole << 23)).as(Scalar::Float), below = m - 1, t = below / (m + 1);
  Expr series =
      horner(t * t, {2 * log2e / 9, 2 * log2e / 7, 2 * log2e / 5, 2 * log2e / 3, 2 * log2e});
  Expr usual = series.apply(Op::Fma, t, whole.to(Scalar::Float));
  Expr positive = select(x < double{INFINITY}, usual, x), isPositive = x > 0;
  return select(isPositive, positive, select(equal(x, 0), x.with(double{-INFINITY}), double{NAN}));
}

// x = n pi + r with |r| <= pi / 2. The first two parts of pi are short enough to multiply exactly.
Expr polynomialWave(Expr x, bool cosine) {
  constexpr double kHigh = 3.140625, kMiddle = 0x1.fb4p-11;
  Expr whole = x.with(x.builder().conversion(Op::RoundToInt, x * (1 / pi), Scalar::Int));
  Expr turns = whole.to(Scalar::Float), r = x;
  for (double part : {kHigh, kMiddle, pi - kHigh - kMiddle})
    r = turns.apply(Op::Fma, -part, r);
  r = clamp(r, -2.0, 2.0); // so that a huge argument still gives a small result
  std::array<double, 7> series{};
  series.back() = 1;
  for (unsigned k = 1, power = cosine ? 2 : 3; k < series.size(); ++k, power += 2)
    series[6 - k] = -series[7 - k] / (power * (power - 1));
  Expr even = horner(r * r, series), value = (cosine ? even : even * r).as(Scalar::Int);
  return (value ^ (whole << 31)).as(Scalar::Float);
}

Expr widenHalf(Expr bits) {
  constexpr int kRebias = (127 - 15) << 23;
  Expr half = bits.to(Scalar::Int), magnitude = half & 0x7fff, moved = (magnitude << 13) + kRebias;
  Expr isSpecial = magnitude >= 0x7c00, large = select(isSpecial, moved + kRebias, moved);
  Expr isSubnormal = magnitude < 0x400, small = magnitude.to(Scalar::Float) * 0x1p-24;
  Expr positive = select(isSubnormal, small.as(Scalar::Int), large);
  return (positive | ((half & 0x8000) << 16)).as(Scalar::Float);
}

} // namespace glslcl::opencl
