#include "glsl/ir/scalar.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace glslcl::ir {

static_assert(std::ranges::all_of(kScalars, [](auto &row) { return &info(row.id) == &row; }));

double decodeHalf(uint16_t bits) {
  int exponent = bits >> 10 & 31, fraction = bits & 1023;
  double magnitude = exponent ? std::ldexp(1024 + fraction, exponent - 25) : fraction * 0x1p-24;
  if (exponent == 31)
    magnitude = fraction ? NAN : INFINITY;
  return bits & 0x8000 ? -magnitude : magnitude;
}

uint16_t encodeHalf(double value) {
  unsigned sign = std::signbit(value) ? 0x8000 : 0;
  value = std::fabs(value);
  if (!(value < 65520))
    return sign | (std::isnan(value) ? 0x7e00 : 0x7c00);
  int exponent = std::ilogb(std::max(value, 0x1p-14));
  // A fraction that rounds up to 2048 carries into the exponent, as it should.
  return sign | (((exponent + 14) << 10) + std::lrint(std::ldexp(value, 10 - exponent)));
}

uint64_t encodeReal(Scalar scalar, double value) {
  if (scalar == Scalar::Half)
    return encodeHalf(value);
  return scalar == Scalar::Double ? std::bit_cast<uint64_t>(value)
                                  : std::bit_cast<uint32_t>(static_cast<float>(value));
}

} // namespace glslcl::ir
