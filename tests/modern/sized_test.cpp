// Arithmetic on sized integers and halves, against C++'s integers and against rounded doubles.
#include "tunings.h"

#include <bit>
#include <cmath>
#include <random>

namespace glslcl::test {
namespace {

__extension__ using Wide = __int128;

constexpr size_t kPairs = 256;

// `a` and `b` are vectors of two components of the type T, and `s` is a count below its width.
struct IntegerCase {
  const char *glsl;
  Wide (*model)(Wide a, Wide b, int s, int bits);
  bool wraps = true; // the result has the type T
};

// clang-format off
#define INTEGER(GLSL, MODEL, ...) {GLSL, []([[maybe_unused]] Wide a, [[maybe_unused]] Wide b, [[maybe_unused]] int s, [[maybe_unused]] int bits) -> Wide { return MODEL; }, __VA_ARGS__}
const IntegerCase kIntegerCases[] = {
    INTEGER("a + b - T(3)", a + b - 3),
    INTEGER("a * b", Wide(uint64_t(a) * uint64_t(b))),
    INTEGER("a / (b | T(1))", a / (b | 1)),
    INTEGER("a % (b | T(1))", a % (b | 1)),
    INTEGER("-a ^ (~b & T(a.x))", -a ^ (~b & a)),
    INTEGER("a << s", Wide(uint64_t(a) << s)),
    INTEGER("a >> s", a >> s),
    INTEGER("max(a, b) - min(a, b.x)", std::max(a, b) - std::min(a, b)),
    INTEGER("mix(a, b, lessThan(a >> 1, b))", a >> 1 < b ? b : a),
    INTEGER("findMSB(a) + findLSB(b | T(64))", int(std::bit_width(uint64_t(a < 0 ? ~a : a))) - 1 + std::countr_zero(uint64_t(b | 64)), false),
    INTEGER("bitCount(a) - bitCount(~a) + bitCount(T(-1))", 2 * std::popcount(uint64_t(a) << (64 - bits)), false),
    INTEGER("ivec2(bvec2(a & T(6)))", (a & 6) != 0, false),
    INTEGER("ivec2(a.x < b.x ? a.x : b.y) / 2", int32_t(std::min(a, b)) / 2, false),
    INTEGER("ivec2(vec2(a % T(100)) * 2.0)", a % 100 * 2, false),
};
// clang-format on

struct IntegerType {
  std::string scalar, vector;
  int bits;
  bool isSigned;

  Wide wrap(Wide value) const {
    const Wide low = value & ((Wide(1) << bits) - 1);
    return isSigned && low >> (bits - 1) ? low - (Wide(1) << bits) : low;
  }
};
const IntegerType kIntegerTypes[] = {
    {"int8_t", "i8vec2", 8, true},    {"uint8_t", "u8vec2", 8, false},
    {"int16_t", "i16vec2", 16, true}, {"uint16_t", "u16vec2", 16, false},
    {"int64_t", "i64vec2", 64, true}, {"uint64_t", "u64vec2", 64, false}};

const std::string kHeader = R"(#extension GL_EXT_shader_explicit_arithmetic_types : require
  layout(local_size_x = 64) in;
  uint me = gl_GlobalInvocationID.x, row = 0u;
  #define PUT(x) results[row++ * 256u + me] = x
)";

class SizedTypes : public testing::TestWithParam<Tuning> {};
INSTANTIATE_TEST_SUITE_P(, SizedTypes, testing::Values(kPlain, kForGpu, kForCpu),
                         testing::PrintToStringParamName());

TEST_P(SizedTypes, IntegersWrapAtTheirWidth) {
  std::string text = kHeader + R"(layout(std430) readonly buffer Inputs { u64vec2 pairs[]; };
    layout(std430) buffer Results { int64_t results[]; };
    void main() {)";
  for (const IntegerType &type : kIntegerTypes) {
    text += "{\n#undef T\n#define T " + type.scalar + "\n" + type.vector + " a = " + type.vector +
            "(pairs[me].x), b = " + type.vector + "(pairs[me].y);\nuint s = me % " +
            std::to_string(type.bits) + "u;\n";
    for (const IntegerCase &each : kIntegerCases)
      text += "PUT(int64_t((" + std::string(each.glsl) + ").y));\n";
    text += "}";
  }
  std::vector<uint64_t> pairs(2 * kPairs);
  std::ranges::generate(pairs, std::mt19937_64(1));
  const uint64_t edges[] = {0, 1, UINT64_MAX, 0x7f, 0x80, 0x7fff, 0x8000, uint64_t{1} << 63};
  for (size_t i = 0; i < 64; ++i)
    pairs[2 * i] = edges[i % 8], pairs[2 * i + 1] = edges[i / 8];

  ProgramOptions options = GetParam().options();
  options.lanes = {2, 1}; // wider divisions take long to build
  const Program program = computeProgram(sharedContext(), text + "}", options);
  const Buffer results = sharedContext().createBuffer(8 * kPairs * std::size(kIntegerTypes) *
                                                      std::size(kIntegerCases));
  program.bind("Inputs", bufferOf(pairs));
  program.bind("Results", results);
  program.dispatch(kPairs / 64);

  const std::vector<int64_t> found = valuesOf<int64_t>(results);
  size_t at = 0;
  for (const IntegerType &type : kIntegerTypes)
    for (const IntegerCase &each : kIntegerCases)
      for (size_t i = 0; i < kPairs; ++i) {
        const Wide exact = each.model(type.wrap(pairs[2 * i]), type.wrap(pairs[2 * i + 1]),
                                      int(i % type.bits), type.bits);
        ASSERT_EQ(found[at++], int64_t(each.wraps ? type.wrap(exact) : exact))
            << each.glsl << " on " << type.scalar << ", pair " << i;
      }
}

// The nearest number with 11 significant bits and a half's range.
double half(double x) {
  if (!std::isfinite(x) || x == 0)
    return x;
  const double step = std::ldexp(1.0, std::max(std::ilogb(x), -14) - 10);
  const double rounded = std::nearbyint(x / step) * step;
  return std::abs(rounded) > 65504 ? x * INFINITY : rounded;
}

double halfFromBits(uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  return (bits >> 15 ? -1 : 1) *
         std::ldexp((bits & 1023) + (exponent ? 1024 : 0), std::max(exponent, 1) - 25);
}

struct HalfCase {
  const char *glsl;
  double (*model)(double a, double b);
  double steps = 0; // the error that Vulkan allows, in units of the last place
};

// clang-format off
#define HALF(GLSL, MODEL, ...) {GLSL, [](double a, [[maybe_unused]] double b) -> double { return MODEL; }, __VA_ARGS__}
const HalfCase kHalfCases[] = {
    HALF("a + b", half(a + b)),
    HALF("a + b - a", half(half(a + b) - a)),
    HALF("a * b", half(a * b)),
    HALF("fma(a, b, a)", half(a * b + a), 1),
    HALF("a / b", half(a / b), 2.5),
    HALF("sqrt(abs(a))", half(std::sqrt(std::abs(a))), 2),
    HALF("exp2(clamp(a, -8.0hf, 8.0hf))", half(std::exp2(std::clamp(a, -8.0, 8.0))), 2),
    HALF("min(-a, floor(b))", std::min(-a, std::floor(b))),
    HALF("mix(a, b, lessThan(a, b))", std::max(a, b)),
    HALF("f16vec2(vec2(a) * 1.3)", half(float(a) * 1.3F)),
    HALF("f16vec2(ivec2(a) + 1)", half(std::trunc(a) + 1)),
    HALF("unpackFloat2x16(packFloat2x16(a) ^ 0x80000000u)", -a),
    HALF("uint16BitsToFloat16(float16BitsToUint16(a) & 0x7fffus)", std::abs(a)),
    HALF("ldexp(a, ivec2(-3))", half(a / 8)),
    HALF("f16mat2(2.0hf, 0.0hf, 0.0hf, 0.1hf) * a", half(half(0.1) * a)),
};
// clang-format on

void checkHalves(const Context &context, const Tuning &tuning) {
  std::string text = kHeader + R"(layout(std430) readonly buffer Inputs { float16_t numbers[]; };
    layout(std430) buffer Results { float results[]; };
    void main() {
      f16vec2 a = f16vec2(numbers[2u * me]), b = f16vec2(numbers[2u * me + 1u]);)";
  for (const HalfCase &each : kHalfCases)
    text += "PUT(float((" + std::string(each.glsl) + ").y));\n";
  std::mt19937 random(2);
  std::vector<uint16_t> numbers(2 * kPairs);
  for (uint16_t &bits : numbers) // finite and not zero, with subnormals among them
    bits = 1 + random() % 0x7bff + (random() & 0x8000);

  const Program program = computeProgram(context, text + "}", tuning.options());
  const Buffer results = context.createBuffer(4 * kPairs * std::size(kHalfCases));
  program.bind("Inputs", bufferOf(numbers, context));
  program.bind("Results", results);
  program.dispatch(kPairs / 64);

  const std::vector<float> found = valuesOf<float>(results);
  size_t at = 0;
  for (const HalfCase &each : kHalfCases)
    for (size_t i = 0; i < kPairs; ++i) {
      const double a = halfFromBits(numbers[2 * i]), b = halfFromBits(numbers[2 * i + 1]);
      const double wanted = each.model(a, b), got = found[at++];
      const double step = std::ldexp(1.0, std::clamp(std::ilogb(wanted), -14, 15) - 10);
      ASSERT_TRUE(got == wanted || std::abs(got - wanted) <= each.steps * step)
          << each.glsl << " of " << a << " and " << b << " is " << wanted << ", not " << got;
    }
}

TEST_P(SizedTypes, HalvesAreRoundedAfterEachOperation) { checkHalves(sharedContext(), GetParam()); }

TEST(Halves, AreRoundedAlikeWithoutTheProcessorsHelp) {
  const ScopedVariable options("GLSLCL_BUILD_OPTIONS", "-DGLSLCL_PLAIN_HALVES");
  checkHalves(Context(), kPlain);
}

} // namespace
} // namespace glslcl::test
