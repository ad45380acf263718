// Trigonometric, exponential, common, geometric and relational functions (GLSL 4.60, sections 8.1
// to 8.3, 8.5 and 8.7), each written as the specification defines it.
#include "glsl/builtins/generic.h"

#include <limits>
#include <numbers>

namespace glslcl::glsl {
namespace math {
namespace {

using ir::Expr;
using ir::Op;
using namespace generic_types;

Expr radians(Body &b) { return b[0] * (std::numbers::pi / 180); }
Expr degrees(Body &b) { return b[0] * (180 / std::numbers::pi); }

Expr signOf(Expr x) {
  if (x.type()->isInteger())
    return clamp(x, -1, 1);
  // In this order, a GPU makes the inner choice with one instruction.
  const Expr positive = select(x > 0.0, x.with(1.0), 0.0);
  return select(x < 0.0, -1.0, positive);
}
Expr isInfinite(Expr x) { return equal(x.apply(Op::Abs), std::numeric_limits<double>::infinity()); }

Expr sign(Body &b) { return signOf(b[0]); }
Expr fract(Body &b) { return b[0] - b[0].apply(Op::Floor); }
// Shaders use mod(p, 0) to leave an axis unrepeated, which works where a driver folds 0 * x.
Expr mod(Body &b) {
  Expr divisor = select(equal(b[1], 0.0), b[1].with(1.0), b[1]);
  return b[0] - b[1] * (b[0] / divisor).apply(Op::Floor);
}
Expr clampBetween(Body &b) { return clamp(b[0], b[1], b[2]); }
Expr pick(Body &b) { return select(b[2], b[1], b[0]); }
Expr step(Body &b) { return select(b[1] < b[0], b[1].with(0.0), 1.0); }
Expr isnan(Body &b) { return notEqual(b[0], b[0]); }
Expr isinf(Body &b) { return isInfinite(b[0]); }

Expr modf(Body &b) {
  const Expr whole = b[0].apply(Op::Trunc);
  b.store(b[1], whole);
  const Expr fraction = b[0] - whole;
  return select(isInfinite(b[0]), 0.0, fraction);
}

Expr mix(Body &b) {
  const Expr kept = b[0] * (1.0 - b[2]);
  return kept + b[1] * b[2];
}

Expr smoothstep(Body &b) {
  const Expr range = b[1] - b[0];
  const Expr t = clamp((b[2] - b[0]) / range, 0.0, 1.0);
  const Expr squared = t * t;
  return squared * (3.0 - 2.0 * t);
}

Expr min3(Body &b) { return min(min(b[0], b[1]), b[2]); }
Expr max3(Body &b) { return max(max(b[0], b[1]), b[2]); }
Expr mid3(Body &b) {
  const Expr low = min(b[0], b[1]);
  return clamp(b[2], low, max(b[0], b[1]));
}

Expr dotOf(Expr x, Expr y) {
  const Expr products = x * y;
  Expr sum = products[0];
  for (unsigned index = 1; index < x.type()->count(); ++index)
    sum = sum + products[index];
  return sum;
}
Expr lengthOf(Expr x) {
  return x.type()->isScalar() ? x.apply(Op::Abs) : dotOf(x, x).apply(Op::Sqrt);
}

Expr dot(Body &b) { return dotOf(b[0], b[1]); }
Expr length(Body &b) { return lengthOf(b[0]); }
Expr distance(Body &b) { return lengthOf(b[0] - b[1]); }
Expr reflect(Body &b) { return b[0] - 2.0 * dotOf(b[1], b[0]) * b[1]; }

Expr normalize(Body &b) {
  return b[0].type()->isScalar() ? signOf(b[0]) : b[0] * dotOf(b[0], b[0]).apply(Op::Rsqrt);
}

Expr cross(Body &b) {
  const Expr forward = b[0] * b[1].swizzle({1, 2, 0});
  return (forward - b[0].swizzle({1, 2, 0}) * b[1]).swizzle({1, 2, 0});
}

Expr faceforward(Body &b) {
  const Expr flipped = -b[0];
  return select(dotOf(b[2], b[1]) < 0.0, b[0], flipped);
}

Expr refract(Body &b) {
  const Expr incident = b[0], normal = b[1], eta = b[2];
  const Expr cosine = dotOf(normal, incident);
  const Expr etaSquared = eta * eta;
  const Expr k = 1.0 - etaSquared * (1.0 - cosine * cosine);
  const Expr root = k.apply(Op::Sqrt);
  const Expr bend = (eta * cosine + root) * normal;
  const Expr refracted = eta * incident - bend;
  return select(k < 0.0, 0.0, refracted);
}

Expr greater(Body &b) { return b[0] > b[1]; }
Expr greaterEqual(Body &b) { return b[0] >= b[1]; }
Expr any(Body &b) { return b.expr(b.any(b[0])); }
Expr all(Body &b) { return b.expr(b.all(b[0])); }

// GLSL 4.40 defines noise as zero, which drivers had always returned.
Expr noise(Body &b) { return b.expr(b.module.zero(b.resultType())); }

// An implementation chooses which invocations vote together. Here each votes alone.
Expr vote(Body &b) { return b[0]; }
Expr unanimous(Body &b) { return b.expr(b.module.boolean(true)); }

constexpr Availability k130 = since(130, 300);
// GLSL 1.20 would convert to float, but shaders rely on the int that drivers give them.
constexpr Availability kIntegerRange = since(120, 300);
constexpr Availability kIntegerMix =
    since(450, 310, {Extension::EXT_shader_integer_mix, Extension::ARB_ES3_1_compatibility});
constexpr Availability kTrinary = since(0, 0, {Extension::AMD_shader_trinary_minmax});
constexpr unsigned kTriples = kTexels | kHalf | kI16 | kU16;
constexpr Availability kNoise = since(110).openGlOnly();
constexpr Availability kVoteArb = since(0, 0, {Extension::ARB_shader_group_vote});

constexpr std::array<GenericType, 4> X = {Gen("x")}, XY = {Gen("x"), Gen("y")},
                                     XYZ = {Gen("x"), Gen("y"), Gen("z")},
                                     XyOne = {Gen("x"), One("y")},
                                     Clamp = {Gen("x"), Gen("minVal"), Gen("maxVal")},
                                     ClampOne = {Gen("x"), One("minVal"), One("maxVal")},
                                     Pick = {Gen("x"), Gen("y"), GenBool("a")},
                                     Ballot = {One("value")};

// clang-format off
constexpr GenericRow kRows[] = {
    {"radians",     kFloats, Gen, {Gen("degrees")},     radians},
    {"degrees",     kFloats, Gen, {Gen("radians")},     degrees},
    {"sin",         kFloats, Gen, {Gen("angle")},       primitive<Op::Sin>},
    {"cos",         kFloats, Gen, {Gen("angle")},       primitive<Op::Cos>},
    {"tan",         kFloats, Gen, {Gen("angle")},       primitive<Op::Tan>},
    {"asin",        kFloats, Gen, X,                    primitive<Op::Asin>},
    {"acos",        kFloats, Gen, X,                    primitive<Op::Acos>},
    {"atan",        kFloats, Gen, {Gen("y"), Gen("x")}, primitive<Op::Atan2>},
    {"atan",        kFloats, Gen, {Gen("y_over_x")},    primitive<Op::Atan>},
    {"sinh",        kFloats, Gen, X,                    primitive<Op::Sinh>,  k130},
    {"cosh",        kFloats, Gen, X,                    primitive<Op::Cosh>,  k130},
    {"tanh",        kFloats, Gen, X,                    primitive<Op::Tanh>,  k130},
    {"asinh",       kFloats, Gen, X,                    primitive<Op::Asinh>, k130},
    {"acosh",       kFloats, Gen, X,                    primitive<Op::Acosh>, k130},
    {"atanh",       kFloats, Gen, X,                    primitive<Op::Atanh>, k130},
    {"pow",         kFloats, Gen, XY,                   primitive<Op::Pow>},
    {"exp",         kFloats, Gen, X,                    primitive<Op::Exp>},
    {"log",         kFloats, Gen, X,                    primitive<Op::Log>},
    {"exp2",        kFloats, Gen, X,                    primitive<Op::Exp2>},
    {"log2",        kFloats, Gen, X,                    primitive<Op::Log2>},
    {"sqrt",        kReals,  Gen, X,                    primitive<Op::Sqrt>},
    {"inversesqrt", kReals,  Gen, X,                    primitive<Op::Rsqrt>},

    {"abs",       kReals,    Gen,     X,        primitive<Op::Abs>},
    {"abs",       kSigned,   Gen,     X,        primitive<Op::Abs>,       k130},
    {"sign",      kReals,    Gen,     X,        sign},
    {"sign",      kSigned,   Gen,     X,        sign,                     k130},
    {"floor",     kReals,    Gen,     X,        primitive<Op::Floor>},
    {"ceil",      kReals,    Gen,     X,        primitive<Op::Ceil>},
    {"trunc",     kReals,    Gen,     X,        primitive<Op::Trunc>,     k130},
    {"round",     kReals,    Gen,     X,        primitive<Op::RoundEven>, k130},
    {"roundEven", kReals,    Gen,     X,        primitive<Op::RoundEven>, k130},
    {"fract",     kReals,    Gen,     X,        fract},
    {"mod",       kReals,    Gen,     XY,       mod},
    {"mod",       kReals,    Gen,     XyOne,    mod},
    {"min",       kReals,    Gen,     XY,       primitive<Op::Min>},
    {"min",       kReals,    Gen,     XyOne,    primitive<Op::Min>},
    {"min",       kIntegers, Gen,     XY,       primitive<Op::Min>,       kIntegerRange},
    {"min",       kIntegers, Gen,     XyOne,    primitive<Op::Min>,       kIntegerRange},
    {"max",       kReals,    Gen,     XY,       primitive<Op::Max>},
    {"max",       kReals,    Gen,     XyOne,    primitive<Op::Max>},
    {"max",       kIntegers, Gen,     XY,       primitive<Op::Max>,       kIntegerRange},
    {"max",       kIntegers, Gen,     XyOne,    primitive<Op::Max>,       kIntegerRange},
    {"clamp",     kReals,    Gen,     Clamp,    clampBetween},
    {"clamp",     kReals,    Gen,     ClampOne, clampBetween},
    {"clamp",     kIntegers, Gen,     Clamp,    clampBetween,             kIntegerRange},
    {"clamp",     kIntegers, Gen,     ClampOne, clampBetween,             kIntegerRange},
    {"isnan",     kReals,    GenBool, X,        isnan,                    k130},
    {"isinf",     kReals,    GenBool, X,        isinf,                    k130},
    {"min3",      kTriples,  Gen,     XYZ,      min3,                     kTrinary},
    {"max3",      kTriples,  Gen,     XYZ,      max3,                     kTrinary},
    {"mid3",      kTriples,  Gen,     XYZ,      mid3,                     kTrinary},

    {"modf",       kReals,            Gen, {Gen("x"), Gen("i", Direction::Out)},   modf, k130},
    {"mix",        kReals,            Gen, {Gen("x"), Gen("y"), Gen("a")},         mix},
    {"mix",        kReals,            Gen, {Gen("x"), Gen("y"), One("a")},         mix},
    {"mix",        kReals,            Gen, Pick,                                   pick, k130},
    {"mix",        kIntegers | kBool, Gen, Pick,                                   pick, kIntegerMix},
    {"step",       kReals,            Gen, {Gen("edge"), Gen("x")},                step},
    {"step",       kReals,            Gen, {One("edge"), Gen("x")},                step},
    {"smoothstep", kReals,            Gen, {Gen("edge0"), Gen("edge1"), Gen("x")}, smoothstep},
    {"smoothstep", kReals,            Gen, {One("edge0"), One("edge1"), Gen("x")}, smoothstep},
    {"fma",        kReals,            Gen, {Gen("a"), Gen("b"), Gen("c")},         primitive<Op::Fma>, kGpuShader5},

    {"length",      kReals, One,  X,                                 length},
    {"distance",    kReals, One,  {Gen("p0"), Gen("p1")},            distance},
    {"dot",         kReals, One,  XY,                                dot},
    {"cross",       kReals, Gen3, {Gen3("x"), Gen3("y")},            cross},
    {"normalize",   kReals, Gen,  X,                                 normalize},
    {"faceforward", kReals, Gen,  {Gen("N"), Gen("I"), Gen("Nref")}, faceforward},
    {"reflect",     kReals, Gen,  {Gen("I"), Gen("N")},              reflect},
    {"refract",     kReals, Gen,  {Gen("I"), Gen("N"), One("eta")},  refract},

    {"lessThan",         kNumbers,         GenBool, XY, primitive<Op::Lt>,  {}, kVectorsOnly},
    {"lessThanEqual",    kNumbers,         GenBool, XY, primitive<Op::Le>,  {}, kVectorsOnly},
    {"greaterThan",      kNumbers,         GenBool, XY, greater,            {}, kVectorsOnly},
    {"greaterThanEqual", kNumbers,         GenBool, XY, greaterEqual,       {}, kVectorsOnly},
    {"equal",            kNumbers | kBool, GenBool, XY, primitive<Op::Eq>,  {}, kVectorsOnly},
    {"notEqual",         kNumbers | kBool, GenBool, XY, primitive<Op::Ne>,  {}, kVectorsOnly},
    {"any",              kBool,            One,     X,  any,                {}, kVectorsOnly},
    {"all",              kBool,            One,     X,  all,                {}, kVectorsOnly},
    {"not",              kBool,            Gen,     X,  primitive<Op::Not>, {}, kVectorsOnly},

    {"noise1", kFloat, One,  X, noise, kNoise, kNotConstant},
    {"noise2", kFloat, Vec2, X, noise, kNoise, kNotConstant},
    {"noise3", kFloat, Vec3, X, noise, kNoise, kNotConstant},
    {"noise4", kFloat, Vec4, X, noise, kNoise, kNotConstant},

    {"anyInvocation",          kBool, One, Ballot, vote,      since(460), kNotConstant},
    {"allInvocations",         kBool, One, Ballot, vote,      since(460), kNotConstant},
    {"allInvocationsEqual",    kBool, One, Ballot, unanimous, since(460), kNotConstant},
    {"anyInvocationARB",       kBool, One, Ballot, vote,      kVoteArb,   kNotConstant},
    {"allInvocationsARB",      kBool, One, Ballot, vote,      kVoteArb,   kNotConstant},
    {"allInvocationsEqualARB", kBool, One, Ballot, unanimous, kVoteArb,   kNotConstant},
};
// clang-format on

} // namespace
} // namespace math

constinit const Family kMathFamily = familyOf<math::kRows, declareGenericRow>();

} // namespace glslcl::glsl
