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

// Scales in three steps, which is enough to get from the largest number to below the smallest. A
// subnormal float becomes a signed zero, so that folding agrees with devices that lack subnormals.
Expr scaledByTwos(Expr x, Expr power) {
  const FloatLayout layout(x.type());
  const int reach = 3 * (layout.bias - 3);
  const Expr exponent = clamp(power, -reach, reach);
  const Expr third = exponent / 3;
  const Expr step = powerOfTwo(third, layout);
  const Expr partly = x * step * step;
  const Expr result = partly * powerOfTwo(exponent - 2 * third, layout);
  if (layout.isDouble())
    return result;
  const Expr zero = (result.as(Scalar::Uint) & 0x80000000U).as(Scalar::Float);
  return select(result.apply(Op::Abs) < layout.smallestNormal(), zero, result);
}

// A half goes through a float, which holds it exactly.
Expr widened(Expr x) { return x.to(ir::promoted(x.type()->scalar())); }
Expr ldexp(Body &b) { return scaledByTwos(widened(b[0]), b[1]).to(b.resultType()->scalar()); }

Expr fractionOf(Body &b, Expr value) {
  constexpr int kLift = 64; // makes any subnormal number normal
  const FloatLayout layout(value.type());
  const Expr isTiny = value.apply(Op::Abs) < layout.smallestNormal();
  const Expr x = select(isTiny, value * std::ldexp(1.0, kLift), value);
  const Expr isZero = equal(x, 0.0);
  const auto halfToOne = [&](Expr word) {
    return (word & ~layout.mask()) | (layout.bias - 1) << layout.shift;
  };

  const Expr word = layout.isDouble() ? perComponent(x, [](Expr part) { return wordsOf(part)[1]; })
                                      : x.as(Scalar::Int);
  const Expr exponent = ((word & layout.mask()) >> layout.shift) - (layout.bias - 1);
  const Expr power = select(isZero, 0, select(isTiny, exponent - kLift, exponent));
  b.store(b[1], power.to(b[1].type()->element()->scalar()));
  if (!layout.isDouble())
    return select(isZero, x, halfToOne(word).as(Scalar::Float));
  return select(isZero, x, perComponent(x, [&](Expr part) {
                  const Expr words = wordsOf(part);
                  const Expr low = words[0];
                  return doubleOf(low, halfToOne(words[1]));
                }));
}

Expr frexp(Body &b) { return fractionOf(b, widened(b[0])).to(b.resultType()->scalar()); }

// Packs the components into equal fields of a uint, with the first in the lowest bits.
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

int widthOf(Expr x) { return int(ir::bitsOf(x.type()->scalar())); }

// Shift counts are masked, so fields of no bits or of all bits need care.
Expr extractField(Body &b) {
  const Expr spare = widthOf(b[0]) - b[2];
  const Expr field = b[0] << (spare - b[1]) >> spare;
  return select(equal(b[2], 0), 0, field);
}

Expr insertField(Body &b) {
  const Expr ones = (b[0].with(1) << b[3]) - 1;
  const Expr mask = select(b[3] < widthOf(b[0]), ones, -1) << b[2];
  const Expr kept = b[0] & ~mask;
  return kept | (b[1] << b[2] & mask);
}

Expr reverseBits(Body &b) {
  Expr x = b[0].as(ir::unsignedOf(b[0].type()->scalar()));
  uint64_t mask = UINT64_MAX;
  for (int distance = widthOf(x) / 2; distance > 0; distance /= 2) {
    mask ^= mask << distance;
    const Expr raised = (x & mask) << distance;
    x = raised | (x >> distance & mask);
  }
  return x.as(b.resultType()->scalar());
}

Expr asCount(Expr x) { return widthOf(x) == 32 ? x.as(Scalar::Int) : x.to(Scalar::Int); }
Expr highestOne(Expr x) { return widthOf(x) - 1 - asCount(x.apply(Op::Clz)); }
Expr asResult(Body &b, Expr count) { return count.to(b.resultType()->scalar()); }
Expr countBits(Body &b) { return asResult(b, asCount(b[0].apply(Op::Popcount))); }
Expr findLsb(Body &b) { return asResult(b, highestOne(b[0] & -b[0])); }
Expr findMsb(Body &b) {
  return asResult(b,
                  highestOne(b[0].type()->isSigned() ? b[0] ^ b[0] >> (widthOf(b[0]) - 1) : b[0]));
}

constexpr Extension kPackingExtension = Extension::ARB_shading_language_packing;
constexpr Availability kEncoding =
    since(330, 300, {Extension::ARB_shader_bit_encoding, Extension::ARB_gpu_shader5});
constexpr Availability kFields = since(400, 310, {Extension::ARB_gpu_shader5});
constexpr Availability kUnorm16 = since(400, 300, {kPackingExtension, Extension::ARB_gpu_shader5});
constexpr Availability kNorm8 = since(400, 310, {kPackingExtension, Extension::ARB_gpu_shader5});
constexpr Availability kPacking = since(420, 300, {kPackingExtension});

constexpr GenericType GenI8{kI8}, GenI16{kI16}, GenU16{kU16}, GenI64{kI64}, GenU64{kU64},
    GenHalf{kHalf}, GenDouble{kDouble};
constexpr GenericType OneI16{kI16, 1}, OneU16{kU16, 1}, OneI64{kI64, 1}, OneU64{kU64, 1},
    Gen2{0, 2}, Gen4{0, 4};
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
    {"frexp",           kHalf,  Gen,      {Gen("x"), GenI16("exp", kOut)}, frexp},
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

    {"doubleBitsToInt64",   kDouble, GenI64,    Value,       bitcast},
    {"doubleBitsToUint64",  kDouble, GenU64,    Value,       bitcast},
    {"int64BitsToDouble",   kI64,    GenDouble, Value,       bitcast},
    {"uint64BitsToDouble",  kU64,    GenDouble, Value,       bitcast},
    {"halfBitsToInt16",     kHalf,   GenI16,    Value,       bitcast},
    {"halfBitsToUint16",    kHalf,   GenU16,    Value,       bitcast},
    {"float16BitsToInt16",  kHalf,   GenI16,    Value,       bitcast},
    {"float16BitsToUint16", kHalf,   GenU16,    Value,       bitcast},
    {"int16BitsToHalf",     kI16,    GenHalf,   Value,       bitcast},
    {"uint16BitsToHalf",    kU16,    GenHalf,   Value,       bitcast},
    {"int16BitsToFloat16",  kI16,    GenHalf,   Value,       bitcast},
    {"uint16BitsToFloat16", kU16,    GenHalf,   Value,       bitcast},

    {"packFloat2x16",       kHalf,   OneUint,   {Gen2("v")}, bitcast},
    {"packInt2x16",         kI16,    OneInt,    {Gen2("v")}, bitcast},
    {"packInt4x16",         kI16,    OneI64,    {Gen4("v")}, bitcast},
    {"packInt2x32",         kInt,    OneI64,    {Gen2("v")}, bitcast},
    {"pack16",              kI8,     OneI16,    {Gen2("v")}, bitcast},
    {"pack32",              kI8,     OneInt,    {Gen4("v")}, bitcast},
    {"pack32",              kI16,    OneInt,    {Gen2("v")}, bitcast},
    {"pack64",              kI16,    OneI64,    {Gen4("v")}, bitcast},
    {"pack64",              kInt,    OneI64,    {Gen2("v")}, bitcast},
    {"packUint2x16",        kU16,    OneUint,   {Gen2("v")}, bitcast},
    {"packUint4x16",        kU16,    OneU64,    {Gen4("v")}, bitcast},
    {"packUint2x32",        kUint,   OneU64,    {Gen2("v")}, bitcast},
    {"pack16",              kU8,     OneU16,    {Gen2("v")}, bitcast},
    {"pack32",              kU8,     OneUint,   {Gen4("v")}, bitcast},
    {"pack32",              kU16,    OneUint,   {Gen2("v")}, bitcast},
    {"pack64",              kU16,    OneU64,    {Gen4("v")}, bitcast},
    {"pack64",              kUint,   OneU64,    {Gen2("v")}, bitcast},
    {"unpackFloat2x16",     kHalf,   Gen2,      {OneUint("v")}, bitcast},
    {"unpackInt2x16",       kI16,    Gen2,      {OneInt("v")}, bitcast},
    {"unpackInt4x16",       kI16,    Gen4,      {OneI64("v")}, bitcast},
    {"unpackInt2x32",       kInt,    Gen2,      {OneI64("v")}, bitcast},
    {"unpack8",             kI8,     Gen2,      {OneI16("v")}, bitcast},
    {"unpack8",             kI8,     Gen4,      {OneInt("v")}, bitcast},
    {"unpack16",            kI16,    Gen2,      {OneInt("v")}, bitcast},
    {"unpack16",            kI16,    Gen4,      {OneI64("v")}, bitcast},
    {"unpack32",            kInt,    Gen2,      {OneI64("v")}, bitcast},
    {"unpackUint2x16",      kU16,    Gen2,      {OneUint("v")}, bitcast},
    {"unpackUint4x16",      kU16,    Gen4,      {OneU64("v")}, bitcast},
    {"unpackUint2x32",      kUint,   Gen2,      {OneU64("v")}, bitcast},
    {"unpack8",             kU8,     Gen2,      {OneU16("v")}, bitcast},
    {"unpack8",             kU8,     Gen4,      {OneUint("v")}, bitcast},
    {"unpack16",            kU16,    Gen2,      {OneUint("v")}, bitcast},
    {"unpack16",            kU16,    Gen4,      {OneU64("v")}, bitcast},
    {"unpack32",            kUint,   Gen2,      {OneU64("v")}, bitcast},

    {"uaddCarry",       kUint,        Gen,     {Gen("x"), Gen("y"), Gen("carry", kOut)},  addCarry,         kFields},
    {"usubBorrow",      kUint,        Gen,     {Gen("x"), Gen("y"), Gen("borrow", kOut)}, subtractBorrow,   kFields},
    {"umulExtended",    kUint,        Nothing, Product,                                   multiplyExtended, kFields},
    {"imulExtended",    kInt,         Nothing, Product,                                   multiplyExtended, kFields},
    {"bitfieldReverse", kWords | kLongs, Gen,     Value,                                     reverseBits,      kFields},
    {"bitCount",        kWords | kLongs, GenInt,  Value,                                     countBits,        kFields},
    {"bitCount",        kI8 | kU8,       GenI8,   Value,                                     countBits,        kFields},
    {"bitCount",        kI16 | kU16,     GenI16,  Value,                                     countBits,        kFields},
    {"findLSB",         kWords | kLongs, GenInt,  Value,                                     findLsb,          kFields},
    {"findLSB",         kI8 | kU8,       GenI8,   Value,                                     findLsb,          kFields},
    {"findLSB",         kI16 | kU16,     GenI16,  Value,                                     findLsb,          kFields},
    {"findMSB",         kWords | kLongs, GenInt,  Value,                                     findMsb,          kFields},
    {"findMSB",         kI8 | kU8,       GenI8,   Value,                                     findMsb,          kFields},
    {"findMSB",         kI16 | kU16,     GenI16,  Value,                                     findMsb,          kFields},
    {"bitfieldExtract", kWords | kLongs, Gen, {Gen("value"), OneInt("offset"), OneInt("bits")},               extractField, kFields},
    {"bitfieldInsert",  kWords | kLongs, Gen, {Gen("base"), Gen("insert"), OneInt("offset"), OneInt("bits")}, insertField,  kFields},
};
// clang-format on

} // namespace
} // namespace bits

constinit const Family kBitFamily = familyOf<bits::kRows, declareGenericRow>();

} // namespace glslcl::glsl
