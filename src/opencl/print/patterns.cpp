#include "opencl/print/patterns.h"

#include "glsl/ir/pinned.h"
#include "opencl/print/halves.h"
#include "opencl/print/x86.h"

#include <cmath>

namespace glslcl::opencl {

using namespace ir;

namespace {

// What must hold for a row to apply. The first row that fits is taken.
enum Trait : unsigned {
  OfFloat = 1 << 0, // the Of traits describe the last operand
  OfDouble = 1 << 1,
  OfSigned = 1 << 2,
  OfBool = 1 << 3,
  OfReal = 1 << 4,
  OfWideInts = 1 << 5, // 8 bytes
  OfNarrowInts = 1 << 6,
  OfVector = 1 << 7,
  OfScalar = 1 << 8,
  ToBool = 1 << 9,
  ToInteger = 1 << 10,
  SafeLast = 1 << 11, // a constant that is no NaN, or as an integer neither 0 nor -1
  OneFirst = 1 << 12,
  ScalarFirst = 1 << 13,
  OnGpu = 1 << 14,
  OnCpu = 1 << 15,
  IsPrecise = 1 << 16,
  ToSigned = 1 << 17,   // a 32-bit int
  ForReading = 1 << 18, // not tuned for a device
  Pinned = 1 << 19,
  RoundsCorrectly = 1 << 20,
  Approximate = OnGpu | OfFloat | OfScalar,
};

struct PatternRow {
  Op op;
  unsigned traits;
  llvm::StringLiteral pattern;
};

// clang-format off
constexpr PatternRow kPatterns[] = {
    // C computes a narrow scalar as an int, and a narrow vector wraps by itself.
    {Op::Mul, OfNarrowInts | OfScalar, "((uint)$0 * $1)"},
    {Op::Shl, OfNarrowInts | OfScalar, "((uint)$0 << ($1 & (8 * sizeof($T) - 1)))"},
    {Op::Shr, OfNarrowInts | OfScalar, "($0 >> ($1 & (8 * sizeof($T) - 1)))"},
    {Op::Add, OfNarrowInts, "($0 + $1)"},
    {Op::Sub, OfNarrowInts, "($0 - $1)"},
    {Op::Neg, OfNarrowInts, "(-$0)"},
    {Op::Abs, OfNarrowInts, "as_$T(abs($0))"},
    // Signed overflow is undefined in OpenCL C, and wraps in GLSL.
    {Op::Add, OfSigned | ForReading, "@add($0, $1)"},
    {Op::Sub, OfSigned | ForReading, "@sub($0, $1)"},
    {Op::Mul, OfSigned | ForReading, "@mul($0, $1)"},
    {Op::Add, OfSigned, "as_$T(as_$U($0) + as_$U($1))"},
    {Op::Sub, OfSigned, "as_$T(as_$U($0) - as_$U($1))"},
    {Op::Mul, OfSigned, "as_$T(as_$U($0) * as_$U($1))"},
    {Op::Shl, OfSigned, "as_$T(as_$U($0) << as_$U($1))"},
    {Op::Neg, OfSigned, "as_$T(-as_$U($0))"},
    {Op::Add, 0, "($0 + $1)"},
    {Op::Sub, 0, "($0 - $1)"},
    {Op::Mul, Pinned | OnGpu, "@unfused($0, $1)"}, // a CPU's gets a statement of its own
    {Op::Mul, 0, "($0 * $1)"},
    {Op::Shl, 0, "($0 << $1)"},
    {Op::Shr, 0, "($0 >> $1)"},
    {Op::Neg, 0, "(-$0)"},
    {Op::Div, Approximate | RoundsCorrectly, "@exact_divide($0, $1)"},
    {Op::Div, Approximate | OneFirst, "@reciprocal($1)"},
    {Op::Div, OfReal | SafeLast, "($0 / $1)"},
    {Op::Div, Approximate, "@divide($0, $1)"},
    {Op::Div, OfReal,   "($0 / $1)"},
    {Op::Div, SafeLast, "($0 / $1)"},
    {Op::Rem, SafeLast, "($0 % $1)"},
    {Op::Div, OfSigned, "($0 / @signed_divisor($0, $1))"},
    {Op::Rem, OfSigned, "($0 % @signed_divisor($0, $1))"},
    {Op::Div, 0, "($0 / max($1, ($T)1))"},
    {Op::Rem, 0, "($0 % max($1, ($T)1))"},
    {Op::Abs, OfReal,   "fabs($0)"},
    {Op::Abs, OfSigned | ForReading, "as_$T(abs($0))"},
    {Op::Abs, OfSigned, "($0 < 0 ? as_$T(-as_$U($0)) : $0)"},
    {Op::Abs, 0, "$0"},
    // CPU drivers split library calls on wide vectors, but compile operators to single instructions.
    {Op::Min, OnCpu | SafeLast, "($0 < $1 ? $0 : $1)"},
    {Op::Max, OnCpu | SafeLast, "($0 > $1 ? $0 : $1)"},
    {Op::Min, OnCpu | OfReal,   "($1 != $1 ? $0 : $0 < $1 ? $0 : $1)"},
    {Op::Max, OnCpu | OfReal,   "($1 != $1 ? $0 : $0 > $1 ? $0 : $1)"},
    {Op::Min, OnCpu,  "($0 < $1 ? $0 : $1)"},
    {Op::Max, OnCpu,  "($0 > $1 ? $0 : $1)"},
    {Op::Min, OfReal, "fmin($0, $1)"},
    {Op::Max, OfReal, "fmax($0, $1)"},
    {Op::Min, 0, "min($0, $1)"},
    {Op::Max, 0, "max($0, $1)"},
    {Op::MulHigh, 0, "mul_hi($0, $1)"},
    {Op::DotSS, 0, "@dot_ss($0, $1, $2)"},
    {Op::DotSU, 0, "@dot_su($0, $1, $2)"},
    {Op::DotUU, 0, "@dot_uu($0, $1, $2)"},
    {Op::And, OfBool | OfScalar | ForReading, "($0 && $1)"},
    {Op::Or,  OfBool | OfScalar | ForReading, "($0 || $1)"},
    {Op::And, OfBool | OfScalar, "((bool)($0 & $1))"},
    {Op::Or,  OfBool | OfScalar, "((bool)($0 | $1))"},
    {Op::Xor, OfBool | OfScalar, "($0 != $1)"},
    {Op::Not, OfBool | OfScalar, "(!$0)"},
    {Op::And, 0, "($0 & $1)"},
    {Op::Or,  0, "($0 | $1)"},
    {Op::Xor, 0, "($0 ^ $1)"},
    {Op::Not, 0, "(~$0)"},
    {Op::Floor,     OnCpu, "@floor($0)"},
    {Op::Ceil,      OnCpu, "@ceil($0)"},
    {Op::Trunc,     OnCpu, "@trunc($0)"},
    {Op::RoundEven, OnCpu, "@rint($0)"},
    {Op::RoundEven, 0, "rint($0)"},
    {Op::Sqrt,  Approximate | RoundsCorrectly, "@exact_sqrt($0)"},
    {Op::Sqrt,  Approximate, "@sqrt($0)"},
    {Op::Rsqrt, Approximate, "@rsqrt($0)"},
    {Op::Exp2,  Approximate, "@exp2($0)"},
    {Op::Log2,  Approximate, "@log2($0)"},
    {Op::Sin,   Approximate, "@sin($0)"},
    {Op::Cos,   Approximate, "@cos($0)"},
    {Op::Pow, OfFloat, "@pow($0, $1)"},
    {Op::Fma, Pinned | OnCpu | OfFloat | OfScalar, "@fuse_one($0, $1, $2)"},
    {Op::Fma, Pinned | OnCpu | OfFloat, "@fuse($0, $1, $2)"},
    {Op::Fma, Pinned,    "fma($0, $1, $2)"},
    {Op::Fma, IsPrecise, "fma($0, $1, $2)"},
    {Op::Fma, OfDouble,  "fma($0, $1, $2)"},
    {Op::Fma, 0, "($0 * $1 + $2)"},
    {Op::Eq, 0, "($0 == $1)"},
    {Op::Ne, 0, "($0 != $1)"},
    {Op::Lt, 0, "($0 < $1)"},
    {Op::Le, 0, "($0 <= $1)"},

    {Op::Convert, ToBool | OfScalar,  "($0 != 0)"},
    {Op::Convert, ToBool | OfNarrowInts, "@convert($0 != (char)0, $T)"},
    {Op::Convert, ToBool,             "@convert($0 != 0, $T)"},
    {Op::Convert, OfBool | OfVector,  "@convert($0 & 1, $T)"},
    // The same as the next row, without a library call.
    {Op::Convert, OfFloat | OfVector | ToSigned | OnCpu,
     "(@convert($0 > -0x1p31f ? ($0 < 0x1p31f ? $0 : (float$N)(0x1.fffffep30f)) : (float$N)(-0x1p31f), $T)"
     " & ($0 == $0) | ($0 >= 0x1p31f) & 127)"},
    {Op::Convert, OfReal | ToInteger, "convert_$T_sat($0)"},
    {Op::Convert, OfScalar,           "(($T)$0)"},
    {Op::Convert, OnCpu,              "@convert($0, $T)"},
    {Op::Convert, 0,                  "convert_$T($0)"},
    {Op::RoundToInt, ForReading, "convert_$T_rte($0)"},
    // Adding 1.5 * 2^23 leaves the nearest integer in the low bits.
    {Op::RoundToInt, 0, "as_$T(as_$U($0 + 12582912.0f) - 0x4b400000u)"},
    {Op::HalfToFloat, OnCpu | OfVector, "@from_halves($0)"},
    {Op::FloatToHalf, OnCpu | OfVector, "@to_halves($0)"},
    {Op::HalfToFloat, OnCpu, "@from_one_half($0)"},
    {Op::FloatToHalf, OnCpu, "@to_one_half($0)"},
    {Op::HalfToFloat, 0, "@from_half($0)"},
    {Op::FloatToHalf, 0, "@to_half($0)"},
    {Op::Bitcast, 0, "as_$T($0)"},

    // A vector condition must have components as wide as the values'.
    {Op::Select, ScalarFirst, "($0 ? $1 : $2)"},
    {Op::Select, OfWideInts,  "(@convert($0, long$N) ? $1 : $2)"},
    {Op::Select, OfDouble,    "(@convert($0, long$N) ? $1 : $2)"},
    {Op::Select, OfNarrowInts, "select($2, $1, @convert($0, $T))"},
    {Op::Select, 0, "($0 ? $1 : $2)"},
    {Op::Ballot,  0, "@ballot($0, $1)"},
    {Op::Shuffle, 0, "@shuffle($0, $1, $2)"},
    {Op::SubgroupBarrier, 0, "@meet_warp($0)"},
    {Op::Barrier, 0, "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"},
};
// clang-format on

// NVIDIA's approximations are the instructions that its OpenGL driver uses, and its PTX manual
// bounds their error within GLSL's table. OpenCL promises nothing of native_*, so other vendors
// get the exact function.
#define GLSLCL_ON_NVIDIA "#if defined(__NV_CL_C_VERSION) || defined(cl_nv_pragma_unroll)\n"
#define GLSLCL_APPROXIMATE(INSTRUCTION, EXACT)                                                     \
  "static float $F(float x) {\n" GLSLCL_ON_NVIDIA "  asm(\"" INSTRUCTION                           \
  ".approx.ftz.f32 %0, %0;\" : \"+f\"(x));\n  return x;\n#else\n  return " EXACT ";\n#endif\n}"
#define GLSLCL_FLOAT_ADD(SPACE)                                                                    \
  "static $T $F(volatile " SPACE " $T *p, $T x) {\n"                                               \
  "  $U old, now = as_$U(*p);\n  do {\n    old = now;\n"                                           \
  "    now = $Acmpxchg((volatile " SPACE " $U *)p, old, as_$U(as_$T(old) + x));\n"                 \
  "  } while (now != old);\n  return as_$T(old);\n}"

// NVIDIA takes a sampler's flags for a handle unless they initialise a variable.
#define GLSLCL_SAMPLER_OF(NORMALIZED, FILTER, WRAP)                                                \
  "constant sampler_t $F = CLK_NORMALIZED_COORDS_" NORMALIZED " | CLK_FILTER_" FILTER              \
  " | CLK_ADDRESS_" WRAP ";"
#define GLSLCL_SAMPLER(FILTER, WRAP) GLSLCL_SAMPLER_OF("TRUE", FILTER, WRAP)
// PoCL's own rounding functions do not use the processor's instructions.
#define GLSLCL_ROUNDING(BUILTIN, STANDARD)                                                         \
  "#if defined(__clang__) && __clang_major__ >= 14\n#define $F __builtin_elementwise_" BUILTIN     \
  "\n#else\n#define $F " STANDARD "\n#endif"
// NVIDIA's instruction needs compute capability 6.1, which the runtime announces. A and B are `int`
// or `uint`, and so say how a byte is extended.
#define GLSLCL_DOT(PTX_TYPES, A, B)                                                                \
  "static $T $F($T a, $T b, $T sum) {\n#ifdef GLSLCL_DP4A\n"                                       \
  "  for (int i = 0; i < sizeof sum / 4; ++i)\n"                                                   \
  "    asm(\"dp4a." PTX_TYPES " %0, %1, %2, %0;\" : \"+r\"(((uint *)&sum)[i])\n"                   \
  "        : \"r\"(((uint *)&a)[i]), \"r\"(((uint *)&b)[i]));\n#else\n"                            \
  "#pragma unroll\n  for (uint up = 0; up < 32; up += 8)\n"                                        \
  "    sum = as_$T(as_$U(sum) + as_$U(as_" A "$N(as_$U(a) << up) >> 24) *\n"                       \
  "                             as_$U(as_" B "$N(as_$U(b) << up) >> 24));\n"                       \
  "#endif\n  return sum;\n}"

struct HelperRow {
  llvm::StringLiteral name, source;
};

constexpr HelperRow kHelperRows[] = {
    {"reciprocal", GLSLCL_APPROXIMATE("rcp", "1.0f / x")},
    {"sqrt", GLSLCL_APPROXIMATE("sqrt", "sqrt(x)")},
    {"rsqrt", GLSLCL_APPROXIMATE("rsqrt", "rsqrt(x)")},
    {"exp2", GLSLCL_APPROXIMATE("ex2", "exp2(x)")},
    {"log2", GLSLCL_APPROXIMATE("lg2", "log2(x)")},
    {"sin", GLSLCL_APPROXIMATE("sin", "sin(x)")},
    {"cos", GLSLCL_APPROXIMATE("cos", "cos(x)")},
    // NVIDIA's `/` is this same approximation, after six more instructions that rescale a divisor
    // beyond the range that GLSL covers.
    {"divide", "static float $F(float x, float y) {\n" GLSLCL_ON_NVIDIA
               "  asm(\"div.approx.ftz.f32 %0, %0, %1;\" : \"+f\"(x) : \"f\"(y));\n"
               "  return x;\n#else\n  return x / y;\n#endif\n}"},
    {"exact_divide", "static float $F(float x, float y) {\n" GLSLCL_ON_NVIDIA
                     "  asm(\"div.rn.f32 %0, %0, %1;\" : \"+f\"(x) : \"f\"(y));\n"
                     "  return x;\n#else\n  return x / y;\n#endif\n}"},
    {"exact_sqrt",
     "static float $F(float x) {\n" GLSLCL_ON_NVIDIA "  asm(\"sqrt.rn.f32 %0, %0;\" : \"+f\"(x));\n"
     "  return x;\n#else\n  return sqrt(x);\n#endif\n}"},
    // NVIDIA's assembler fuses across statements too.
    {"unfused", "static $T $F($T a, $T b) {\n#pragma OPENCL FP_CONTRACT OFF\n  return a * b;\n}"},
    {"fuse", GLSLCL_FUSE},
    {"fuse_one", GLSLCL_FUSE_ONE},
    {"add", "static $T $F($T a, $T b) { return as_$T(as_$U(a) + as_$U(b)); }"},
    {"sub", "static $T $F($T a, $T b) { return as_$T(as_$U(a) - as_$U(b)); }"},
    {"mul", "static $T $F($T a, $T b) { return as_$T(as_$U(a) * as_$U(b)); }"},
    {"dot_ss", GLSLCL_DOT("s32.s32", "int", "int")},
    {"dot_su", GLSLCL_DOT("s32.u32", "int", "uint")},
    {"dot_uu", GLSLCL_DOT("u32.u32", "uint", "uint")},
    // A driver's pow(5, 2) may be just below 25, which `int` then makes 24.
    {"pow", "static $T $F($T x, $T y) {\n  $T product = 1.0f;\n"
            "  for (float n = 1; n < 16; ++n)\n    product = y >= n ? product * x : product;\n"
            "  return y == rint(y) && y >= 0.0f && y < 16.0f ? product : pow(x, y);\n}"},
    {"floor", GLSLCL_ROUNDING("floor", "floor")},
    {"ceil", GLSLCL_ROUNDING("ceil", "ceil")},
    {"trunc", GLSLCL_ROUNDING("trunc", "trunc")},
    {"rint", GLSLCL_ROUNDING("roundeven", "rint")},
    {"texel_clamp", GLSLCL_SAMPLER_OF("FALSE", "NEAREST", "CLAMP_TO_EDGE")},
    {"texel_border", GLSLCL_SAMPLER_OF("FALSE", "NEAREST", "CLAMP")},
    {"nearest_clamp", GLSLCL_SAMPLER("NEAREST", "CLAMP_TO_EDGE")},
    {"nearest_repeat", GLSLCL_SAMPLER("NEAREST", "REPEAT")},
    {"nearest_mirror", GLSLCL_SAMPLER("NEAREST", "MIRRORED_REPEAT")},
    {"nearest_border", GLSLCL_SAMPLER("NEAREST", "CLAMP")},
    {"linear_border", GLSLCL_SAMPLER("LINEAR", "CLAMP")},
    {"linear_clamp", GLSLCL_SAMPLER("LINEAR", "CLAMP_TO_EDGE")},
    {"linear_repeat", GLSLCL_SAMPLER("LINEAR", "REPEAT")},
    {"linear_mirror", GLSLCL_SAMPLER("LINEAR", "MIRRORED_REPEAT")},
    {"ballot",
     "static uint $F(uint x, uint active) {\n"
     "  asm volatile(\"{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, %1; }\"\n"
     "               : \"+r\"(x) : \"r\"(active));\n  return x;\n}"},
    {"shuffle", "static uint $F(uint x, uint lane, uint active) {\n"
                "  asm volatile(\"shfl.sync.idx.b32 %0, %0, %1, 31, %2;\" : \"+r\"(x) : "
                "\"r\"(lane), \"r\"(active));\n"
                "  return x;\n}"},
    {"meet_warp", "static void $F(uint active) {\n"
                  "  asm volatile(\"bar.warp.sync %0;\" :: \"r\"(active) : \"memory\");\n}"},
    {"wide_atomics", "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
                     "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable"},
    {"add_global", GLSLCL_FLOAT_ADD("global")},
    {"add_local", GLSLCL_FLOAT_ADD("local")},
    {"fence", "static void $F(void) {\n" GLSLCL_ON_NVIDIA
              "  asm volatile(\"membar.gl;\" ::: \"memory\"); // mem_fence orders one work-group\n"
              "#else\n  mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n#endif\n}"},
    // LLVM turns branches that pick constant addresses into a table, which PoCL 5 and older do not
    // point at the running group's memory. A launch has at most 3 dimensions, so this adds 0.
    {"in_group", "static local $T *$F(local $T *p) {\n#ifdef POCL_DEVICE_ADDRESS_BITS\n"
                 "  p = (local $T *)((size_t)p + get_work_dim() / 4);\n#endif\n  return p;\n}"},
    // Through a generic address, a load goes to the ordinary cache.
    {"scattered", "static uint $F(constant uint *p) {\n" GLSLCL_ON_NVIDIA
                  "  uint x;\n  asm(\"{ .reg .u64 a; cvta.const.u64 a, %1; ld.u32 %0, [a]; }\" : "
                  "\"=r\"(x) : \"l\"(p));\n"
                  "  return x;\n#else\n  return *p;\n#endif\n}"},
    {"convert", "#if defined(__clang__) && !defined(__NV_CL_C_VERSION)\n"
                "#define $F(x, T) __builtin_convertvector(x, T)\n"
                "#else\n#define $F(x, T) convert_##T(x)\n#endif"},
    {"signed_divisor", "static $T $F($T a, $T b) {\n"
                       "  return (b == ($T)0) | ((b == ($T)-1) & (as_$U(a) << 1 == ($U)0) & (a != "
                       "($T)0)) ? ($T)1 : b;\n}"},
    {"from_halves", GLSLCL_FROM_HALVES},
    {"to_halves", GLSLCL_TO_HALVES},
    {"from_one_half", GLSLCL_FROM_ONE_HALF},
    {"to_one_half", GLSLCL_TO_ONE_HALF},
    {"gather", GLSLCL_GATHER},
    {"from_half", GLSLCL_FROM_HALF},
    {"to_half", GLSLCL_TO_HALF},
};

bool isSafeConstant(const Constant *value) {
  if (value->isZero())
    return value->type()->isFloating();
  if (!value->type()->isScalar())
    return llvm::all_of(value->elements(), isSafeConstant);
  return value->type()->isFloating() ? !std::isnan(value->asDouble()) : value->asInt() != -1;
}

unsigned traitsOf(const Inst &inst, const Dialect &dialect) {
  unsigned traits =
      OnGpu * (dialect.target == Target::Gpu) | OnCpu * (dialect.target == Target::Cpu) |
      IsPrecise * dialect.precise | ForReading * (dialect.target == Target::Portable) |
      ToBool * inst.type()->isBool() | ToSigned * (inst.type()->scalar() == Scalar::Int) |
      ToInteger * inst.type()->isInteger();
  if (inst.operandCount() == 0)
    return traits;
  if (isPinned(inst))
    traits |= inst.attr & IsCorrectlyRounded ? Pinned | RoundsCorrectly : Pinned;
  const auto *first = dyn_cast<Constant>(inst.operand(0));
  const auto *last = dyn_cast<Constant>(inst.operands().back());
  const Type *of = inst.operands().back()->type();
  unsigned bytes = of->isInteger() ? bytesOf(of->scalar()) : 4;
  bool scalarFirst = inst.operand(0)->type()->isScalar();
  return traits | OfReal * of->isFloating() | OfSigned * of->isSigned() | OfBool * of->isBool() |
         OfFloat * (of->isFloating() && of->scalar() == Scalar::Float) |
         OfDouble * (of->isFloating() && of->scalar() == Scalar::Double) |
         OfWideInts * (bytes > 4) | OfNarrowInts * (bytes < 4) | OfVector * of->isVector() |
         OfScalar * of->isScalar() | SafeLast * (last && isSafeConstant(last)) |
         ScalarFirst * scalarFirst | OneFirst * (first && scalarFirst && first->asDouble() == 1);
}

// Halving folds a mask in a few vector instructions, where `any` and `all` visit each component.
// NVIDIA's assembler (driver 580) can also lose a component of `any` in a loop's condition.
StringRef reduction(Texts &texts, const Inst &inst, const Dialect &dialect) {
  bool any = inst.is(Op::Any);
  unsigned count = inst.operand(0)->type()->count();
  if (count < 4 || dialect.target != Target::Cpu)
    return any ? "(any($0) != 0)" : "(all($0) != 0)";
  StringRef bytes = texts("@convert($0, char", texts.decimal(count), ")");
  StringRef test = any ? " != 0)" : " == -1)";
  if (count <= 8)
    return texts(count == 4 ? "(as_int(" : "(as_long(", bytes, ")", test);
  return texts("((as_long2(", bytes, ").x", any ? " | " : " & ", "as_long2(", bytes, ").y)", test);
}

StringRef hardwareSample(Texts &texts, uint64_t sampler) {
  constexpr const char *kWraps[] = {"clamp", "repeat", "mirror", "border"}; // by the two bits
  const char *filter = sampler & WholeTexels    ? "texel_"
                       : sampler & FilterLinear ? "linear_"
                                                : "nearest_";
  return texts("read_imagef($0, @", filter, kWraps[sampler / WrapRepeat % 4], ", $1)");
}

// Where the search for each opcode's row starts and ends.
constexpr auto kRowsOfOp = [] {
  std::array<std::pair<size_t, size_t>, std::size(kOps)> rows{};
  for (size_t i = 0; i < std::size(kPatterns); ++i) {
    auto &[first, end] = rows[static_cast<unsigned>(kPatterns[i].op)];
    first = end == 0 ? i : first;
    end = i + 1;
  }
  return rows;
}();

StringRef fromTable(Texts &texts, const Inst &inst, const Dialect &dialect) {
  unsigned traits = traitsOf(inst, dialect);
  auto [first, end] = kRowsOfOp[static_cast<unsigned>(inst.op)];
  for (const PatternRow &row : llvm::make_range(kPatterns + first, kPatterns + end))
    if (row.op == inst.op && (row.traits & ~traits) == 0)
      return row.pattern;
  if (!isElementwise(inst.op))
    return "";
  return texts(info(inst.op).mnemonic, inst.operandCount() == 1 ? "($0)" : "($0, $1)");
}

} // namespace

StringRef patternOf(Texts &texts, const Inst &inst, const Dialect &dialect) {
  switch (inst.op) {
  case Op::Any:
  case Op::All:
    return reduction(texts, inst, dialect);
  case Op::GlobalId:
  case Op::LocalId:
  case Op::GroupId:
    return texts("((uint)get_", info(inst.op).mnemonic, "(", std::to_string(inst.attr), "))");
  case Op::MemoryBarrier:
    return Scope(inst.attr) == Scope::Device
               ? "@fence()"
               : "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)";
  case Op::HardwareSample:
    return hardwareSample(texts, inst.attr);
  default:
    break;
  }
  if (StringRef pattern = halfPatternOf(inst); !pattern.empty())
    return pattern;
  StringRef pattern = fromTable(texts, inst, dialect);
  // Comparing vectors gives a mask as wide as their components.
  if (info(inst.op).rule == Rule::Compare && inst.type()->isVector() &&
      bytesOf(inst.operand(0)->type()->scalar()) != 4)
    return texts("@convert(", pattern, ", $T)");
  // C widens narrow scalars before it computes.
  if ((isElementwise(inst.op) || inst.is(Op::Select)) && inst.type()->isScalar() &&
      bytesOf(inst.type()->scalar()) < 4 && !inst.is(Op::Convert))
    return texts("(($T)", pattern, ")");
  return pattern;
}

StringRef helperSource(StringRef name) {
  const HelperRow *row = std::ranges::find(kHelperRows, name, &HelperRow::name);
  return row == std::end(kHelperRows) ? halfHelperSource(name) : StringRef(row->source);
}

} // namespace glslcl::opencl
