// Functions on the bits of numbers: integer functions, packing, and the parts of a float
// (GLSL 4.60, sections 8.3, 8.4 and 8.8).
#include "glsl/builtins/generic.h"

#include <cmath>

namespace glslcl::glsl {
namespace bits {
namespace {

using ir::Expr;
using ir::Op;
using ir::Scalar;
using namespace generic_types;

Expr reinterpret(Expr value, const ir::Type *type) {
  return value.with(value.builder().emit(Op::Bitcast, type, {value}));
}
Expr bitcast(Body &b) { return reinterpret(b[0], b.resultType()); }

// A float or a double, seen through the 32-bit word that holds its exponent.
struct FloatLayout {
  int shift, bias;

  explicit FloatLayout(const ir::Type *type)
      : shift(type->scalar() == Scalar::Double ? 20 : 23),
        bias(type->scalar() == Scalar::Double ? 1023 : 127) {}
  bool isDouble() const { return bias == 1023; }
  double smallestNormal() const { return std::ldexp(1.0, 1 - bias); }
  int mask() const { return (2 * bias + 1) << shift; }
};

Expr wordsOf(Expr scalar) {
  return reinterpret(scalar, scalar.builder().types().vector(Scalar::Int, 2));
}
Expr doubleOf(Expr low, Expr high) {
  ir::Builder &b = low.builder();
  return reinterpret(low.with(b.vector({low, high})), b.types().scalar(Scalar::Double));
}

// The exponent must be that of a normal number.
Expr powerOfTwo(Expr exponent, FloatLayout layout) {
  const Expr word = (exponent + layout.bias) << layout.shift;
  if (!layout.isDouble())
    return word.as(Scalar::Float);
  return perComponent(word, [](Expr high) { return doubleOf(high.with(0), high); });
}

// Three steps reach from the largest number to below the smallest. A subnormal float becomes a
// signed zero, so that folding agrees with devices that have none.
Expr ldexp(Body &b) {
  const FloatLayout layout(b[0].type());
  const int reach = 3 * (layout.bias - 3);
  const Expr exponent = clamp(b[1], -reach, reach);
  const Expr third = exponent / 3;
  const Expr step = powerOfTwo(third, layout);
  const Expr partly = b[0] * step * step;
  const Expr result = partly * powerOfTwo(exponent - 2 * third, layout);
  if (layout.isDouble())
    return result;
  const Expr zero = (result.as(Scalar::Uint) & 0x80000000U).as(Scalar::Float);
  return select(result.apply(Op::Abs) < layout.smallestNormal(), zero, result);
}

Expr frexp(Body &b) {
  constexpr int kLift = 64; // makes any subnormal number normal
  const FloatLayout layout(b[0].type());
  const Expr isTiny = b[0].apply(Op::Abs) < layout.smallestNormal();
  const Expr x = select(isTiny, b[0] * std::ldexp(1.0, kLift), b[0]);
  const Expr isZero = equal(x, 0.0);
  const auto halfToOne = [&](Expr word) {
    return (word & ~layout.mask()) | (layout.bias - 1) << layout.shift;
  };

  const Expr word = layout.isDouble() ? perComponent(x, [](Expr part) { return wordsOf(part)[1]; })
                                      : x.as(Scalar::Int);
  const Expr exponent = ((word & layout.mask()) >> layout.shift) - (layout.bias - 1);
  b.store(b[1], select(isZero, 0, select(isTiny, exponent - kLift, exponent)));
  if (!layout.isDouble())
    return select(isZero, x, halfToOne(word).as(Scalar::Float));
  return select(isZero, x, perComponent(x, [&](Expr part) {
                  const Expr words = wordsOf(part);
                  const Expr low = words[0];
                  return doubleOf(low, halfToOne(words[1]));
                }));
}

// Equal fields of a uint, the first lowest.
Expr joinFields(Expr fields) {
  const unsigned count = fields.type()->count(), width = 32 / count;
  const Expr masked = fields & ((1U << width) - 1);
  Expr word = masked[0];
  for (unsigned index = 1; index < count; ++index)
    word = word | masked[index] << index * width;
  return word;
}

// The reverse. An int gives signed fields.
Expr splitFields(Expr word, unsigned count) {
  const unsigned width = 32 / count;
  ir::Values fields;
  for (unsigned index = 0; index < count; ++index)
    fields.push_back(word << (32 - (index + 1) * width) >> (32 - width));
  return word.with(word.builder().vector(fields));
}

double largestCode(unsigned count, bool isSigned) { return (1U << (32 / count - isSigned)) - 1; }

template <bool isSigned>
Expr packNorm(Body &b) {
  const Expr scaled =
      clamp(b[0], isSigned ? -1.0 : 0.0, 1.0) * largestCode(b[0].type()->count(), isSigned);
  return joinFields(scaled.apply(Op::RoundEven).to(Scalar::Int).as(Scalar::Uint));
}

template <bool isSigned>
Expr unpackNorm(Body &b) {
  const unsigned count = b.resultType()->count();
  const Expr codes = splitFields(isSigned ? b[0].as(Scalar::Int) : b[0], count);
  const Expr value = codes.to(Scalar::Float) / largestCode(count, isSigned);
  return isSigned ? max(value, -1.0) : value;
}

Expr packHalf(Body &b) {
  return joinFields(b.expr(b.conversion(Op::FloatToHalf, b[0], Scalar::Uint)));
}
Expr unpackHalf(Body &b) {
  return b.expr(b.conversion(Op::HalfToFloat, splitFields(b[0], 2), Scalar::Float));
}

Expr addCarry(Body &b) {
  const Expr sum = b[0] + b[1];
  b.store(b[2], (sum < b[0]).to(Scalar::Uint));
  return sum;
}

Expr subtractBorrow(Body &b) {
  b.store(b[2], (b[0] < b[1]).to(Scalar::Uint));
  return b[0] - b[1];
}

Expr multiplyExtended(Body &b) {
  b.store(b[2], b[0].apply(Op::MulHigh, b[1]));
  const Expr low = b[0] * b[1];
  b.store(b[3], low);
  return low;
}

// Shift counts are masked, so fields that are 0 or 32 bits wide need care.
Expr extractField(Body &b) {
  const Expr spare = 32 - b[2];
  const Expr field = b[0] << (spare - b[1]) >> spare;
  return select(equal(b[2], 0), 0, field);
}

Expr insertField(Body &b) {
  const Expr ones = (b[0].with(1) << b[3]) - 1;
  const Expr mask = select(b[3] < 32, ones, -1) << b[2];
  return b[0] ^ ((b[0] ^ b[1] << b[2]) & mask);
}

Expr reverseBits(Body &b) {
  Expr x = b[0].as(Scalar::Uint);
  uint32_t mask = ~0U;
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    mask ^= mask << distance;
    const Expr raised = (x & mask) << distance;
    x = raised | (x >> distance & mask);
  }
  return x.as(b.resultType()->scalar());
}

Expr highestOne(Expr x) { return 31 - x.apply(Op::Clz).as(Scalar::Int); }
Expr countBits(Body &b) { return b[0].apply(Op::Popcount).as(Scalar::Int); }
Expr findLsb(Body &b) { return highestOne(b[0] & -b[0]); }
Expr findMsb(Body &b) { return highestOne(b[0].type()->isSigned() ? b[0] ^ b[0] >> 31 : b[0]); }

constexpr Extension kPackingExtension = Extension::ARB_shading_language_packing;
constexpr Availability kEncoding =
    since(330, 300, {Extension::ARB_shader_bit_encoding, Extension::ARB_gpu_shader5});
constexpr Availability kFields = since(400, 310, {Extension::ARB_gpu_shader5});
constexpr Availability kUnorm16 = since(400, 300, {kPackingExtension, Extension::ARB_gpu_shader5});
constexpr Availability kNorm8 = since(400, 310, {kPackingExtension, Extension::ARB_gpu_shader5});
constexpr Availability kPacking = since(420, 300, {kPackingExtension});

constexpr Direction kOut = Direction::Out;
constexpr std::array<GenericType, 4> Value = {Gen("value")}, Packed = {OneUint("p")},
                                     Product = {Gen("x"), Gen("y"), Gen("msb", kOut),
                                                Gen("lsb", kOut)};

// clang-format off
constexpr GenericRow kRows[] = {
    {"floatBitsToInt",  kFloat, GenInt,   Value,                           bitcast, kEncoding},
    {"floatBitsToUint", kFloat, GenUint,  Value,                           bitcast, kEncoding},
    {"intBitsToFloat",  kInt,   GenFloat, Value,                           bitcast, kEncoding},
    {"uintBitsToFloat", kUint,  GenFloat, Value,                           bitcast, kEncoding},
    {"frexp",           kReals, Gen,      {Gen("x"), GenInt("exp", kOut)}, frexp,   kFields},
    {"ldexp",           kReals, Gen,      {Gen("x"), GenInt("exp")},       ldexp,   kFields},

    {"packUnorm2x16",    kFloat,  OneUint, {Vec2("v")},  packNorm<false>,   kUnorm16},
    {"packSnorm2x16",    kFloat,  OneUint, {Vec2("v")},  packNorm<true>,    kPacking},
    {"packUnorm4x8",     kFloat,  OneUint, {Vec4("v")},  packNorm<false>,   kNorm8},
    {"packSnorm4x8",     kFloat,  OneUint, {Vec4("v")},  packNorm<true>,    kNorm8},
    {"packHalf2x16",     kFloat,  OneUint, {Vec2("v")},  packHalf,          kPacking},
    {"packDouble2x32",   kDouble, One,     {Uvec2("v")}, bitcast},
    {"unpackUnorm2x16",  kFloat,  Vec2,    Packed,       unpackNorm<false>, kUnorm16},
    {"unpackSnorm2x16",  kFloat,  Vec2,    Packed,       unpackNorm<true>,  kPacking},
    {"unpackUnorm4x8",   kFloat,  Vec4,    Packed,       unpackNorm<false>, kNorm8},
    {"unpackSnorm4x8",   kFloat,  Vec4,    Packed,       unpackNorm<true>,  kNorm8},
    {"unpackHalf2x16",   kFloat,  Vec2,    Packed,       unpackHalf,        kPacking},
    {"unpackDouble2x32", kDouble, Uvec2,   {One("v")},   bitcast},

    {"uaddCarry",       kUint,     Gen,     {Gen("x"), Gen("y"), Gen("carry", kOut)},  addCarry,         kFields},
    {"usubBorrow",      kUint,     Gen,     {Gen("x"), Gen("y"), Gen("borrow", kOut)}, subtractBorrow,   kFields},
    {"umulExtended",    kUint,     Nothing, Product,                                   multiplyExtended, kFields},
    {"imulExtended",    kInt,      Nothing, Product,                                   multiplyExtended, kFields},
    {"bitfieldReverse", kIntegers, Gen,     Value,                                     reverseBits,      kFields},
    {"bitCount",        kIntegers, GenInt,  Value,                                     countBits,        kFields},
    {"findLSB",         kIntegers, GenInt,  Value,                                     findLsb,          kFields},
    {"findMSB",         kIntegers, GenInt,  Value,                                     findMsb,          kFields},
    {"bitfieldExtract", kIntegers, Gen, {Gen("value"), OneInt("offset"), OneInt("bits")},               extractField, kFields},
    {"bitfieldInsert",  kIntegers, Gen, {Gen("base"), Gen("insert"), OneInt("offset"), OneInt("bits")}, insertField,  kFields},
};
// clang-format on

} // namespace
} // namespace bits

constinit const Family kBitFamily = familyOf<bits::kRows, declareGenericRow>();

} // namespace glslcl::glsl
