// The texel codecs, run by the evaluator, against the formulas of OpenGL 4.6, section 2.3.
#include "glsl/ir/evaluate.h"
#include "opencl/lower/texel.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

namespace glslcl::opencl {
namespace {

using Bits = std::array<uint32_t, 4>; // the words of a texel, or the components of its value
using ir::Encoding;

constexpr float kInfinity = std::numeric_limits<float>::infinity();

Bits floatBits(float r, float g, float b, float a) {
  return std::bit_cast<Bits>(std::array{r, g, b, a});
}

// Each direction is built twice: for the one format, and for any format.
class Codecs {
public:
  explicit Codecs(const ir::Format &format) : format_(format) {
    for (bool general : {false, true}) {
      decoders_[general] = build(general, [&](Code &code, const TexelCodec &codec, Value *words) {
        return codec.decode(code.elements(words)).as(Scalar::Uint);
      });
      encoders_[general] = build(general, [&](Code &code, const TexelCodec &codec, Value *texel) {
        return code(code.vector(codec.encode(code.bitcast(texel, format.scalar()))));
      });
    }
  }

  Bits decode(Bits words, bool general = false) { return run(*decoders_[general], words); }
  Bits encode(Bits texel, bool general = false) { return run(*encoders_[general], texel); }

private:
  ir::Function *build(bool general,
                      llvm::function_ref<Expr(Code &, const TexelCodec &, Value *)> body) {
    const Type *bits = module_.types.vector(Scalar::Uint, 4);
    ir::Function *function = module_.addFunction("codec", bits, {module_.types.u32(), bits});
    function->body = module_.newBlock();
    Code code(module_, *function->body);
    TexelCodec codec(code, format_.scalar(),
                     general ? code(function->params[0]) : code.u32(TexelCodec::describe(format_)));
    code.jump(Op::Return, {body(code, codec, function->params[1])});
    return function;
  }

  Bits run(const ir::Function &function, Bits bits) {
    std::vector<ir::Constant *> words;
    for (uint32_t word : bits)
      words.push_back(module_.u32(word));
    ir::Constant *result = ir::evaluateCall(
        module_, function,
        {module_.u32(TexelCodec::describe(format_)), module_.composite(function.type(), words)});
    for (unsigned i = 0; i < 4; ++i)
      bits[i] = module_.element(result, i)->bits();
    return bits;
  }

  const ir::Format &format_;
  ir::Module module_;
  std::array<ir::Function *, 2> decoders_{}, encoders_{};
};

uint32_t lowBits(unsigned count) { return uint32_t((uint64_t{1} << count) - 1); }

Bits packFields(const ir::Format &format, Bits fields) {
  Bits words{};
  for (unsigned channel = 0, at = 0; channel < format.channels(); at += format.bits[channel++])
    words[at / 32] |= (fields[channel] & lowBits(format.bits[channel])) << at % 32;
  return words;
}

double valueOfField(Encoding encoding, unsigned bits, uint32_t field) {
  field &= lowBits(bits);
  double withSign = field - std::ldexp(field >> (bits - 1), int(bits));
  if (encoding == Encoding::Uint || encoding == Encoding::Int)
    return encoding == Encoding::Int ? withSign : field;
  if (encoding == Encoding::Unorm)
    return double(field) / lowBits(bits);
  if (encoding == Encoding::Snorm)
    return std::max(withSign / lowBits(bits - 1), -1.0);
  if (bits == 32)
    return std::bit_cast<float>(field);
  int digits = bits == 16 ? 10 : int(bits) - 5, exponent = int(field >> digits & 31);
  double fraction = std::ldexp(field & lowBits(digits), -digits);
  double size = exponent == 31 ? (fraction == 0 ? kInfinity : NAN)
                : exponent     ? std::ldexp(1 + fraction, exponent - 15)
                               : std::ldexp(fraction, -14);
  return field >> 15 ? -size : size;
}

double componentOf(const ir::Format &format, uint32_t bits) {
  if (format.scalar() == Scalar::Float)
    return std::bit_cast<float>(bits);
  return format.scalar() == Scalar::Int ? double(int32_t(bits)) : double(bits);
}

// Checks the value of each channel, and that storing it gives the same bits again.
void expectLoadAndStore(Codecs &codecs, const ir::Format &format, Bits fields, bool general) {
  Bits texel = codecs.decode(packFields(format, fields), general);
  bool hasOneCode = true; // NaN has many, and so has the -1 of snorm
  for (unsigned channel = 0; channel < 4; ++channel) {
    unsigned bits = format.bits[channel];
    double expected = bits ? valueOfField(format.encoding, bits, fields[channel]) : channel == 3;
    double actual = componentOf(format, texel[channel]);
    bool isInexact = (format.encoding == Encoding::Unorm || format.encoding == Encoding::Snorm) &&
                     std::abs(expected) != 1;
    if (std::isnan(expected))
      ASSERT_TRUE(std::isnan(actual));
    else if (isInexact)
      ASSERT_NEAR(actual, expected, 1.2e-7 * std::abs(expected)) << "field " << fields[channel];
    else
      ASSERT_EQ(actual, expected) << "field " << fields[channel];
    hasOneCode &= !std::isnan(expected) && !(format.encoding == Encoding::Snorm && bits &&
                                             (fields[channel] & lowBits(bits)) == 1U << (bits - 1));
  }
  if (hasOneCode) {
    ASSERT_EQ(codecs.encode(texel, general), packFields(format, fields));
  }
}

TEST(TexelCodec, EveryFormatLoadsItsValuesAndStoresThemBack) {
  std::mt19937 random(1);
  for (const ir::Format &format : ir::coreFormats()) {
    SCOPED_TRACE(format.name);
    Codecs codecs(format);
    for (unsigned round = 0; round < 24; ++round) {
      Bits fields;
      for (unsigned i = 0; i < 4; ++i) {
        uint32_t half = lowBits(format.bits[i]) / 2;
        const uint32_t edges[] = {0, 1, half, half + 1, half + 2, ~0U};
        fields[i] = round < std::size(edges) ? edges[round] : random();
      }
      for (bool general : {false, true})
        ASSERT_NO_FATAL_FAILURE(expectLoadAndStore(codecs, format, fields, general));
    }
  }
}

TEST(TexelCodec, EveryNarrowCodeSurvives) {
  for (const char *name : {"rgba8", "rgba8_snorm", "rgb10_a2", "r11f_g11f_b10f"}) {
    SCOPED_TRACE(name);
    const ir::Format &format = *ir::findFormat(name);
    Codecs codecs(format);
    for (uint32_t code = 0; code < 1U << format.bits[0]; ++code)
      ASSERT_NO_FATAL_FAILURE(expectLoadAndStore(codecs, format, {code, code, code, code}, false));
  }
}

TEST(TexelCodec, TheGeneralCodeStoresTheSameBits) {
  std::mt19937 random(2);
  std::normal_distribution<float> nearUnit(0.3F, 0.8F);
  for (const ir::Format &format : ir::coreFormats()) {
    Codecs codecs(format);
    for (unsigned round = 0; round < 16; ++round) {
      Bits texel;
      for (uint32_t &bits : texel)
        bits =
            round % 2 ? std::bit_cast<uint32_t>(nearUnit(random)) : uint32_t(random()) >> 2 * round;
      ASSERT_EQ(codecs.encode(texel, true), codecs.encode(texel, false)) << format.name;
    }
  }
}

TEST(TexelCodec, StoresClampAndRound) {
  const struct {
    const char *format;
    Bits texel, fields;
  } cases[] = {
      {"rgba8", floatBits(-3, 0.501F, 7, NAN), {0, 128, 255, 0}},
      {"rgba8_snorm", floatBits(-3, -0.25F, 0.999F, kInfinity), {0x81, 0xe0, 127, 127}},
      {"rgb10_a2", floatBits(1, 0.25F, 0, 0.6F), {1023, 256, 0, 2}},
      {"rgba16f", floatBits(1e9F, -65520, -kInfinity, 1.0005F), {0x7bff, 0xfbff, 0xfc00, 0x3c01}},
      {"r11f_g11f_b10f", floatBits(-2, 1e9F, 1e9F, 0), {0, 0x7bf, 0x3df}},
      {"r11f_g11f_b10f", floatBits(kInfinity, -NAN, -kInfinity, 0), {0x7c0, 0x7ff, 0}},
      {"r11f_g11f_b10f", floatBits(-0.0F, 1, 1, 0), {0, 0x3c0, 0x1e0}},
      {"rgba8i", {300, uint32_t(-300), uint32_t(-1), 5}, {127, 0x80, 0xff, 5}},
      {"rgb10_a2ui", {5000, ~0U, 9, 9}, {1023, 1023, 9, 3}},
  };
  for (const auto &[name, texel, fields] : cases) {
    const ir::Format &format = *ir::findFormat(name);
    Codecs codecs(format);
    for (bool general : {false, true})
      EXPECT_EQ(codecs.encode(texel, general), packFields(format, fields)) << name;
  }
}

} // namespace
} // namespace glslcl::opencl
