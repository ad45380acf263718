#include "opencl/tune/polynomials.h"

#include <cmath>
#include <numbers>

namespace glslcl::opencl {

using namespace ir;
using std::numbers::ln2;
using std::numbers::log2e;
using std::numbers::pi;

// 2 pi as the sum of two floats. A fused multiply-add subtracts multiples of the first exactly.
constexpr double kTurn = float(2 * pi), kRestOfTurn = 2 * pi - kTurn;

static Expr horner(Expr x, llvm::ArrayRef<double> highestFirst) {
  Expr sum = x.with(highestFirst[0]);
  for (double coefficient : highestFirst.drop_front())
    sum = sum.apply(Op::Fma, x, coefficient);
  return sum;
}

// Unlike `clamp`, this keeps a NaN. Each of the two selections is one machine instruction.
static Expr limited(Expr x, double low, double high) {
  x = select(x < low, low, x);
  return select(x > high, high, x);
}

// `size` has no sign.
static Expr withSignOf(Expr size, Expr other) {
  Expr sign = other.as(Scalar::Int) & INT32_MIN;
  return (size.as(Scalar::Int) | sign).as(Scalar::Float);
}

// 2^(n - 1) * 2^(f + 1) with |f| <= 1/2, where the Taylor series of degree 6 is good to 2 ULP. The
// first factor is then finite, so the product overflows only where the true value does.
Expr polynomialExp2(Expr x) {
  x = limited(x, -126, 128);
  Expr whole = x.with(x.builder().conversion(Op::RoundToInt, x, Scalar::Int));
  std::array<double, 7> series{};
  series.back() = 2;
  for (unsigned k = 1; k < series.size(); ++k)
    series[6 - k] = series[7 - k] * ln2 / k;
  Expr fraction = horner(x - whole.to(Scalar::Float), series);
  return fraction * ((whole + 126) << 23).as(Scalar::Float);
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

// The number of whole turns in an angle, rounded to a multiple of `step` or of a larger power of
// two. Adding and subtracting a large number does the rounding.
static Expr turnsIn(Expr angle, double step) {
  return angle.apply(Op::Fma, 1 / (2 * pi), step * 0x1p24) - step * 0x1p24;
}

Expr withoutTurns(Expr angle) {
  Expr turns = turnsIn(angle, 1);
  return turns.apply(Op::Fma, -kRestOfTurn, turns.apply(Op::Fma, -kTurn, angle));
}

// x = n pi + r with |r| <= pi / 2. A first step takes off thousands of turns at once, so that n is
// small. The first part of pi is short enough to multiply by n exactly.
Expr polynomialWave(Expr x, bool cosine) {
  constexpr double kHigh = 3.140625;
  Expr turns = turnsIn(x, 1024), r = turns.apply(Op::Fma, -kTurn, x);
  Expr halves = turns.apply(Op::Fma, -kRestOfTurn, r) * (1 / pi);
  Expr whole = x.with(x.builder().conversion(Op::RoundToInt, halves, Scalar::Int));
  Expr n = whole.to(Scalar::Float);
  for (double part : {kHigh, pi - kHigh})
    r = n.apply(Op::Fma, -part, r);
  r = turns.apply(Op::Fma, -kRestOfTurn, r);
  std::array<double, 7> series{};
  series.back() = 1;
  for (unsigned k = 1, power = cosine ? 2 : 3; k < series.size(); ++k, power += 2)
    series[6 - k] = -series[7 - k] / (power * (power - 1));
  Expr even = horner(r * r, series), value = limited(cosine ? even : even * r, -1, 1);
  return (value.as(Scalar::Int) ^ (whole << 31)).as(Scalar::Float);
}

Expr polynomialTangent(Expr x) {
  Expr sine = polynomialWave(x, false);
  return sine / polynomialWave(x, true);
}

// The angle within the first eighth of a turn comes from a minimax fit, which is good to 2e-8. The
// axes and the diagonals are exact, so that shaders can cut a circle into sectors.
Expr polynomialArctangent(Expr y, Expr x) {
  Expr height = y.apply(Op::Abs), width = x.apply(Op::Abs), isSteep = width < height;
  Expr low = select(isSteep, width, height), high = select(isSteep, height, width);
  Expr t = low / high, square = t * t;
  Expr series = horner(square, {0.0029206879, -0.0163679123, 0.0432118364, -0.0755221248,
                                0.106660038, -0.142110556, 0.199937731, -0.333331525});
  Expr angle = series.apply(Op::Fma, t * square, t);
  angle = select(equal(low, high), pi / 4, angle);   // also for two infinities
  angle = select(low + high < 0x1p-125, 0.0, angle); // a division may take a subnormal for zero
  angle = select(isSteep, pi / 2 - angle, angle);
  Expr isLeft = x.as(Scalar::Int) < 0;
  return withSignOf(select(isLeft, pi - angle, angle), y);
}

// The sinh and cosh of a size. Below 1, a series stands in for a difference that would cancel.
static std::pair<Expr, Expr> hyperbolas(Expr size) {
  Expr rising = polynomialExp2(size.apply(Op::Fma, log2e, -1.0)), falling = 0.25 / rising;
  Expr series = horner(size * size, {1.0 / 362880, 1.0 / 5040, 1.0 / 120, 1.0 / 6, 1}) * size;
  Expr isSmall = size < 1, sinh = select(isSmall, series, rising - falling);
  return {sinh, rising + falling};
}

// ln(1 + x), without losing a small x in the sum.
static Expr logOfOnePlus(Expr x) {
  Expr t = x / (x + 2), series = horner(t * t, {2.0 / 9, 2.0 / 7, 2.0 / 5, 2.0 / 3, 2}) * t;
  Expr isSmall = x.apply(Op::Abs) < 0.4;
  return select(isSmall, series, polynomialLog2(x + 1) * ln2);
}

Expr polynomialRelative(Op op, Expr x) {
  constexpr double kTanhIsOne = 10, kSquareHidesOne = 4096;
  Expr size = x.apply(Op::Abs);
  if (op == Op::Asin || op == Op::Acos) {
    Expr below = 1 - x, leg = (below * (x + 1)).apply(Op::Sqrt);
    return op == Op::Asin ? polynomialArctangent(x, leg) : polynomialArctangent(leg, x);
  }
  if (op == Op::Sinh || op == Op::Cosh || op == Op::Tanh) {
    const auto [sinh, cosh] = hyperbolas(op == Op::Tanh ? limited(size, 0, kTanhIsOne) : size);
    return op == Op::Cosh ? cosh : withSignOf(op == Op::Sinh ? sinh : sinh / cosh, x);
  }
  if (op == Op::Atanh) {
    Expr twice = size + size;
    return withSignOf(logOfOnePlus(twice / (1 - size)) * 0.5, x);
  }
  // The others are ln(x + sqrt(x * x +- 1)), which for a large x is ln x + ln 2.
  Expr excess = x - 1;
  if (op == Op::Acosh) {
    Expr root = excess.apply(Op::Sqrt);
    excess = root.apply(Op::Fma, (x + 1).apply(Op::Sqrt), excess);
  } else {
    Expr square = size * size;
    excess = size + square / ((square + 1).apply(Op::Sqrt) + 1);
  }
  Expr isLarge = (op == Op::Acosh ? x : size) > kSquareHidesOne;
  Expr logarithm = logOfOnePlus(select(isLarge, size - 1, excess));
  Expr area = select(isLarge, logarithm + ln2, logarithm);
  return op == Op::Acosh ? area : withSignOf(area, x);
}

} // namespace glslcl::opencl
