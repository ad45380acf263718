// The conversions of OpenGL 4.6, sections 2.3.4 and 2.3.5, on all channels of a texel at once.
#include "opencl/lower/texel.h"

#include <limits>

namespace glslcl::opencl {
namespace {

// A description holds the four fields' widths, then the encoding, then the ColorFlag bits.
constexpr unsigned kWidthBits = 6, kEncodingShift = 24, kFlagsShift = 27;

// OpenGL 4.6, sections 8.24 and 17.3.7. Alpha stays linear.
Expr fromSrgb(Code &code, Expr value) {
  Expr curved = ((value + 0.055F) * (1 / 1.055F)).apply(Op::Pow, 2.4F);
  Expr linear = select(value <= 0.04045F, value * (1 / 12.92F), curved);
  return code.generate(4, [&](unsigned i) { return i < 3 ? linear[i] : value[i]; });
}

Expr toSrgb(Code &code, Expr value) {
  Expr curved =
      select(value < 0.0031308F, value * 12.92F, value.apply(Op::Pow, 1 / 2.4F) * 1.055F - 0.055F);
  return code.generate(4, [&](unsigned i) { return i < 3 ? curved[i] : value[i]; });
}

Expr lowMask(Expr bits) { return 0xffffffffU >> (32 - bits); }

Expr unsignedField(Code &code, Expr word, Expr shift, Expr bits) {
  return code.shift(Op::Shr, word, shift) & lowMask(bits);
}

Expr signedField(Code &code, Expr word, Expr shift, Expr bits) {
  return code.shift(Op::Shl, word.as(Scalar::Int), 32 - shift - bits) >> (32 - bits);
}

// number / (2^bits - 1), without the device's division. A pinned quotient is correctly rounded, as
// a texture unit's is, which takes the rest of the reciprocal too.
Expr overLargest(Code &code, Expr number, Expr bits, std::initializer_list<unsigned> widths) {
  const auto reciprocal = [&](bool isRest) {
    Expr result = code(code.splat(code.f32(0), bits.type()->count()));
    for (unsigned width : widths) {
      const double exact = 1.0 / ((1U << width) - 1);
      result = select(equal(bits, width), code.f32(float(isRest ? exact - float(exact) : exact)),
                      result);
    }
    return result;
  };
  Expr high = reciprocal(false);
  return code.pins ? number.apply(Op::Fma, high, number * reciprocal(true)) : number * high;
}

Expr roundedToUint(Code &code, Expr value) {
  return code(code.conversion(Op::RoundToInt, value, Scalar::Int)).as(Scalar::Uint);
}

// A finite value stays finite, as in a texture upload.
Expr toHalfBits(Code &code, Expr value) {
  constexpr float kLargestHalf = 65504;
  Expr isFinite = value.apply(Op::Abs) < std::numeric_limits<float>::infinity();
  Expr bounded = select(isFinite, clamp(value, -kLargestHalf, kLargestHalf), value);
  return code(code.conversion(Op::FloatToHalf, bounded, Scalar::Uint));
}

// The 11- and 10-bit floats are halves without the sign and the last bits.
Expr toUnsignedFloatBits(Code &code, Expr value, Expr bits) {
  Expr half = toHalfBits(code, max(value, 0)) & 0x7fff;
  return select(equal(value, value), half, 0x7fff) >> (15 - bits);
}

} // namespace

uint32_t TexelCodec::describe(const ir::Format &format) {
  uint32_t description = unsigned(format.encoding) << kEncodingShift | unsigned{format.colorFlags}
                                                                           << kFlagsShift;
  for (unsigned channel = 0; channel < 4; ++channel)
    description |= uint32_t{format.bits[channel]} << kWidthBits * channel;
  return description;
}

Expr TexelCodec::describe(Code &code, Value *formatCode) {
  const auto rowOf = [&](const ir::Format &format) { // 64-bit texels need no codec
    return code.module.u32(describe(format.bits[0] < 64 ? format : ir::coreFormats().back()));
  };
  Expr index = min(code(formatCode), ir::allFormats().size() - 1);
  if (std::optional<int64_t> known = ir::constantInt(index))
    return code(rowOf(ir::allFormats()[*known]));
  const auto rows = llvm::to_vector(llvm::map_range(ir::allFormats(), rowOf));
  const Type *word = code.types().u32();
  ir::Constant *table = code.module.composite(code.types().array(word, rows.size()), rows);
  return code(
      code.read(word, code.module.table(table, "formats"), code.u32(0), index, code.truth(true)));
}

Expr TexelCodec::bytes() const {
  Expr bits = channelBits(), total = bits[0];
  for (unsigned i = 1; i < channelCount(); ++i)
    total = total + bits[i];
  return total >> 3;
}

Expr TexelCodec::is(ir::Encoding encoding) const {
  return equal((description_ >> kEncodingShift) & 7, unsigned(encoding));
}

Expr TexelCodec::ifFlag(unsigned flags, Expr value, llvm::function_ref<Value *()> then) const {
  if (scalar_ != Scalar::Float)
    return value;
  return code_.choose(notEqual(description_ & (flags << kFlagsShift), 0), then,
                      [&] { return value; });
}

// Moves four fields to the channels that they hold, or the channels back to the fields.
Expr TexelCodec::reordered(Expr value) const {
  Expr swapped = ifFlag(ir::IsBgra, value, [&] { return value.swizzle({2, 1, 0, 3}); });
  return ifFlag(ir::IsAlpha, swapped, [&] { return value.swizzle({3, 1, 2, 0}); });
}

Expr TexelCodec::withoutPadding(Expr value) const {
  return ifFlag(ir::IsOpaque, value, [&] { return code_.padded(code_.head(value, 3)); });
}

unsigned TexelCodec::channelCount() const {
  std::optional<int64_t> known = ir::constantInt(description_);
  unsigned count = 4;
  while (known && (*known >> kWidthBits * (count - 1)) % (1 << kWidthBits) == 0)
    --count;
  return count;
}

Expr TexelCodec::channelBits() const {
  Expr positions =
      code_.generate(channelCount(), [&](unsigned i) { return code_.u32(kWidthBits * i); });
  return (description_ >> positions) & ((1 << kWidthBits) - 1);
}

TexelCodec::Channels TexelCodec::channels() const {
  Expr bits = channelBits();
  Expr end = code_.u32(0);
  Expr offsets = code_.generate(channelCount(), [&](unsigned i) {
    return i == 0 ? end : end = code_.plus(end, bits[i - 1]);
  });
  Expr red = bits[0];
  return {code_.named("bits", bits), code_.named("shift", offsets & 31),
          code_.named("areWords", equal(red, 32)), code_.named("areHalves", equal(red, 16))};
}

Expr TexelCodec::withAbsentChannels(Value *texel) const {
  Expr given = code_(texel), zero = given.with(0);
  Expr present = llvm::isa<ir::Constant>(static_cast<Value *>(description_))
                     ? code_.padded(code_.head(texel, channelCount()))
                     : select(equal(channelBits(), 0), code_.padded(zero), texel);
  return ifFlag(ir::IsAlpha, withoutPadding(present), [&] {
    return code_.vector({code_.f32(0), code_.f32(0), code_.f32(0), given[3]});
  });
}

Expr TexelCodec::decodeFloats(Expr word, const Channels &channels) const {
  Expr bits = channels.bits;
  auto field = [&] { return unsignedField(code_, word, channels.shift, bits); };
  auto unorm = [&] {
    Expr number = field().as(Scalar::Int).to(Scalar::Float);
    Expr unit = overLargest(code_, number, bits, {2, 5, 6, 8, 10, 16});
    return ifFlag(ir::IsSrgb, unit, [&] { return fromSrgb(code_, unit); });
  };
  auto snorm = [&] {
    Expr number = signedField(code_, word, channels.shift, bits).to(Scalar::Float);
    return max(overLargest(code_, number, bits - 1, {7, 15}), -1);
  };
  auto smallFloat = [&] {
    Expr dropped = 15 - min(bits, 15);
    return code_.conversion(Op::HalfToFloat, code_.shift(Op::Shl, field(), dropped), Scalar::Float);
  };
  return code_.choose(is(ir::Encoding::Unorm), unorm,
                      [&] { return code_.choose(is(ir::Encoding::Snorm), snorm, smallFloat); });
}

Expr TexelCodec::decode(llvm::ArrayRef<Value *> words) const {
  Channels layout = channels();
  Expr word = code_.generate(channelCount(), [&](unsigned i) {
    Value *narrow = i < 2 ? words[0] : code_.select(layout.areHalves, words[1], words[0]);
    return i == 0 ? narrow : code_.select(layout.areWords, words[i], narrow);
  });
  Expr value = code_.choose(
      layout.areWords, [&] { return word.as(scalar_); },
      [&] {
        if (scalar_ == Scalar::Float)
          return decodeFloats(word, layout);
        return (scalar_ == Scalar::Int ? signedField : unsignedField)(code_, word, layout.shift,
                                                                      layout.bits);
      });
  return withAbsentChannels(
      ifFlag(ir::IsBgra | ir::IsAlpha, value, [&] { return reordered(code_.padded(value)); }));
}

Expr TexelCodec::encodeFloats(Expr value, const Channels &channels) const {
  Expr mask = lowMask(channels.bits);
  auto unorm = [&] {
    Expr linear = clamp(value, 0, 1);
    Expr unit = ifFlag(ir::IsSrgb, linear, [&] { return toSrgb(code_, linear); });
    return roundedToUint(code_, unit * (mask & 0xffff).to(Scalar::Float));
  };
  auto snorm = [&] {
    Expr unit = clamp(value, -1, 1);
    return roundedToUint(code_, unit * ((mask & 0xffff) >> 1).to(Scalar::Float)) & mask;
  };
  auto smallFloat = [&] {
    return code_.choose(
        channels.areHalves, [&] { return toHalfBits(code_, value); },
        [&] { return toUnsignedFloatBits(code_, value, channels.bits); });
  };
  return code_.choose(is(ir::Encoding::Unorm), unorm,
                      [&] { return code_.choose(is(ir::Encoding::Snorm), snorm, smallFloat); });
}

Values TexelCodec::encode(Value *texel) const {
  Channels layout = channels();
  Expr value = code_.head(reordered(withoutPadding(code_(texel))), channelCount());
  Expr fields = code_.choose(
      layout.areWords, [&] { return value.as(Scalar::Uint); },
      [&] {
        if (scalar_ == Scalar::Float)
          return encodeFloats(value, layout);
        Expr mask = lowMask(layout.bits);
        if (scalar_ == Scalar::Uint)
          return min(value, mask);
        Expr largest = (mask >> 1).as(Scalar::Int);
        return clamp(value, ~largest, largest).as(Scalar::Uint) & mask;
      });
  if (!llvm::isa<ir::Constant>(static_cast<Value *>(description_)))
    fields = select(equal(layout.bits, 0), 0, fields);

  Values words = code_.elements(code_.shift(Op::Shl, fields, layout.shift));
  words.resize(4, code_.u32(0));
  if (ir::constantInt(layout.areWords) == 1)
    return words;
  Expr low = code_.either(words[0], words[1]), high = code_.either(words[2], words[3]);
  Expr first = code_.choose(
      layout.areHalves, [&] { return low; }, [&] { return code_.either(low, high); });
  Values narrow{first, select(layout.areHalves, high, 0), code_.u32(0), code_.u32(0)};
  for (unsigned i = 0; i < 4; ++i)
    words[i] = code_.select(layout.areWords, words[i], narrow[i]);
  return words;
}

} // namespace glslcl::opencl
