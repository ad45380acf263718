// The conversions of OpenGL 4.6, sections 2.3.4 and 2.3.5, on all channels of a texel at once.
#include "opencl/lower/texel.h"

#include "glsl/ir/color_formats.h"

#include <limits>

namespace glslcl::opencl {
namespace {

// A description holds the four channels' widths, then the encoding, then the size in bytes.
constexpr unsigned kWidthBits = 6, kEncodingShift = 24, kBytesShift = 27;
// An encoding above this one is Unorm, and the difference is its ColorFlag bits.
constexpr unsigned kLastEncoding = unsigned(ir::Encoding::Uint);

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

// 1 / (2^bits - 1), correctly rounded, which a device's own division need not be.
Expr reciprocalOfLargest(Code &code, Expr bits, std::initializer_list<unsigned> widths) {
  Expr result = code(code.splat(code.f32(0), bits.type()->count()));
  for (unsigned width : widths)
    result = select(equal(bits, width), code.f32(1.0F / float((1U << width) - 1)), result);
  return result;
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
  const unsigned flags = colorFlagsOf(format);
  const unsigned encoding = flags ? kLastEncoding + flags : unsigned(format.encoding);
  uint32_t description = encoding << kEncodingShift | format.bytes() << kBytesShift;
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

Expr TexelCodec::bytes() const { return description_ >> kBytesShift; }

Expr TexelCodec::is(ir::Encoding encoding) const {
  Expr own = (description_ >> kEncodingShift) & 7, same = equal(own, unsigned(encoding));
  return encoding == ir::Encoding::Unorm ? same | (own > kLastEncoding) : same;
}

// Between what the shader sees and the four channels of a format with ColorFlag bits.
Expr TexelCodec::convertColor(Expr value, Expr (*curve)(Code &, Expr)) const {
  if (channelCount() < 4)
    return value;
  Expr flags = max((description_ >> kEncodingShift) & 7, kLastEncoding) - kLastEncoding;
  auto has = [&](ir::ColorFlag flag) { return !equal(flags & unsigned(flag), 0); };
  Expr ordered = select(has(ir::IsBgra), value.swizzle({2, 1, 0, 3}), value);
  return code_.choose(
      has(ir::IsSrgb), [&] { return curve(code_, ordered); }, [&] { return ordered; });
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
  if (llvm::isa<ir::Constant>(static_cast<Value *>(description_)))
    return code_.padded(code_.head(texel, channelCount()));
  Expr absent = code_.padded(code_(texel).with(0));
  return select(equal(channelBits(), 0), absent, texel);
}

Expr TexelCodec::decodeFloats(Expr word, const Channels &channels) const {
  Expr bits = channels.bits;
  auto field = [&] { return unsignedField(code_, word, channels.shift, bits); };
  auto unorm = [&] {
    Expr number = field().as(Scalar::Int).to(Scalar::Float);
    return convertColor(number * reciprocalOfLargest(code_, bits, {2, 8, 10, 16}), fromSrgb);
  };
  auto snorm = [&] {
    Expr number = signedField(code_, word, channels.shift, bits).to(Scalar::Float);
    return max(number * reciprocalOfLargest(code_, bits - 1, {7, 15}), -1);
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
  return withAbsentChannels(value);
}

Expr TexelCodec::encodeFloats(Expr value, const Channels &channels) const {
  Expr mask = lowMask(channels.bits);
  auto unorm = [&] {
    Expr unit = convertColor(clamp(value, 0, 1), toSrgb);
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
  Expr value = code_.head(texel, channelCount());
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
