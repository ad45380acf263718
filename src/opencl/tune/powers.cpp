#include "opencl/tune/powers.h"

#include "opencl/tune/polynomials.h"

#include <cmath>

namespace glslcl::opencl {

using namespace ir;

namespace {

// Up to this exponent, repeated multiplication is as fast and as accurate as using a logarithm.
constexpr double kLargestProductPower = 1024;
// Exact powers are built for exponents of this many bits. 3^16 is already too large for a float to
// hold exactly.
constexpr int kExactPowerBits = 4;

std::optional<double> realConstant(Value *value) {
  auto *constant = dyn_cast<Constant>(value);
  return constant ? std::optional(constant->asDouble()) : std::nullopt;
}

bool isNeverNegative(Value *value, unsigned depth = 3) {
  if (std::optional<double> known = realConstant(value))
    return !std::signbit(*known);
  auto *inst = dyn_cast<Inst>(value);
  if (!inst || depth == 0)
    return false;
  auto holds = [&](Value *operand) { return isNeverNegative(operand, depth - 1); };
  if (inst->is(Op::Max))
    return llvm::any_of(inst->operands(), holds);
  if (OpSet{Op::Add, Op::Mul, Op::Min}.has(inst->op))
    return llvm::all_of(inst->operands(), holds);
  return inst->is(Op::Abs) || inst->is(Op::Sqrt) || inst->is(Op::Exp2);
}

Expr wholePower(Expr x, int exponent) {
  if (exponent < 0)
    return 1 / wholePower(x, -exponent);
  if (exponent < 2)
    return exponent ? x : x.with(1.0);
  Expr root = wholePower(x, exponent / 2), square = root * root;
  return exponent % 2 ? square * x : square;
}

// Like wholePower, for an exponent that is known only at run time. Gives `otherwise` if the
// exponent is not a small whole number.
Expr smallWholePower(Expr x, Expr y, Expr otherwise) {
  Expr size = y.apply(Op::Abs), bits = size.to(Scalar::Int) & ((1 << kExactPowerBits) - 1);
  Expr product = x.with(1.0);
  for (int bit = 0; bit < kExactPowerBits; ++bit, x = x * x) {
    Expr isSet = notEqual(bits & (1 << bit), 0);
    product = product * select(isSet, x, 1.0);
  }
  Expr isNegative = y < 0, exact = select(isNegative, 1 / product, product);
  return select(equal(bits.to(Scalar::Float), size), exact, otherwise);
}

// The sign of x to the power y, for an x whose sign bit is set. An infinite y counts as even.
Expr signOfPower(Expr x, Expr y) {
  Expr half = y * 0.5, whole = half.apply(Op::Floor), isOdd = equal(half - whole, 0.5);
  Expr isEven = equal(half, whole), isPositive = isEven | equal(x, 0);
  return select(isOdd, -1.0, select(isPositive, y.with(1.0), double{NAN}));
}

} // namespace

Expr Exponentials::exp2(Expr x) const {
  return asPolynomials ? polynomialExp2(x) : x.apply(Op::Exp2);
}

Expr Exponentials::log2(Expr x) const {
  return asPolynomials && !realConstant(x) ? polynomialLog2(x) : x.apply(Op::Log2);
}

Expr Exponentials::pow(Expr x, Expr y, bool mustBeWhole) const {
  const std::optional<double> base = realConstant(x), exponent = realConstant(y);
  const bool isWhole = exponent && *exponent == std::floor(*exponent);
  if (isWhole && std::fabs(*exponent) <= kLargestProductPower)
    return wholePower(x, int(*exponent));
  if (exponent == 0.5)
    return x.apply(Op::Sqrt);
  if (exponent && !isWhole)
    return exp2(log2(x) * y);

  const bool mayBeNegative = !isNeverNegative(x);
  Expr size = mayBeNegative ? x.apply(Op::Abs) : x, power = log2(size) * y;
  // For 0^0, NaN^0 and 1^infinity, `power` is NaN, but it should be 0.
  if (!base || *base == 0 || std::fabs(*base) == 1 || !std::isfinite(*base)) {
    Expr isZeroth = equal(y, 0);
    power = select(isZeroth | equal(size, 1), 0.0, power);
  }
  Expr result = exp2(power);
  if (mayBeNegative) {
    Expr isNegative = x.as(Scalar::Int) < 0;
    result = result * select(isNegative, signOfPower(x, y), 1.0);
  }
  return mustBeWhole && !exponent && base != 2.0 ? smallWholePower(x, y, result) : result;
}

} // namespace glslcl::opencl
