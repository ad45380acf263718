// Converts texels on the host, by OpenGL 4.6, sections 2.3.4 and 2.3.5.
#include "glsl/ir/type.h"
#include "runtime/access.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace glslcl {

using namespace runtime;

namespace {

// The floats of 16, 11 and 10 bits. Each has five bits of exponent, and only the first has a sign.
struct SmallFloat {
  explicit SmallFloat(unsigned bits) : hasSign(bits == 16), fraction(bits - 5 - hasSign) {}

  double decode(uint32_t code) const {
    const int exponent = code >> fraction & 31;
    const uint32_t one = 1U << fraction, mantissa = code & (one - 1);
    double value = mantissa ? NAN : INFINITY;
    if (exponent != 31)
      value =
          std::ldexp(exponent ? one + mantissa : mantissa, std::max(exponent, 1) - 15 - fraction);
    return hasSign && code >> 15 ? -value : value;
  }

  uint32_t encode(double value) const {
    const uint32_t infinity = 31U << fraction;
    if (std::isnan(value))
      return infinity | 1U << (fraction - 1);
    if (!hasSign && std::signbit(value))
      return 0;
    const uint32_t sign = std::signbit(value) ? 0x8000 : 0;
    if (std::isinf(value))
      return sign | infinity;
    const double magnitude = std::min(std::abs(value), 65536.0);
    const int exponent = std::max(std::ilogb(magnitude), -14);
    const double scaled = std::ldexp(magnitude, fraction - exponent);
    // The leading 1 carries into the exponent. Kernels round halves and truncate the others.
    const uint32_t code =
        ((exponent + 14) << fraction) + static_cast<uint32_t>(hasSign ? std::rint(scaled) : scaled);
    return sign | std::min(code, infinity - 1);
  }

  bool hasSign;
  int fraction;
};

// The field that holds red, green, blue or alpha.
unsigned fieldOf(const ir::Format &format, unsigned channel) {
  if (format.colorFlags & ir::IsAlpha)
    return 3 - channel;
  return (format.colorFlags & ir::IsBgra) && channel < 3 ? 2 - channel : channel;
}

bool isPadding(const ir::Format &format, unsigned channel) {
  return (format.colorFlags & ir::IsOpaque) && channel == 3;
}

class Channel {
public:
  Channel(const ir::Format &format, unsigned index)
      : encoding_(format.encoding), bits_(format.bits[fieldOf(format, index)]),
        mask_((uint64_t{1} << std::min(bits_, 32U)) - 1),
        isSigned_(encoding_ == ir::Encoding::Snorm || encoding_ == ir::Encoding::Int),
        isSrgb_((format.colorFlags & ir::IsSrgb) && index < 3),
        isPadding_(isPadding(format, index)), highest_(isSigned_ ? mask_ >> 1 : mask_),
        absent_(index == 3) {
    for (unsigned below = 0; below < fieldOf(format, index); ++below)
      shift_ += format.bits[below];
    if (encoding_ == ir::Encoding::Unorm || encoding_ == ir::Encoding::Snorm)
      scale_ = highest_;
    if (isSigned_)
      lowest_ = encoding_ == ir::Encoding::Int ? -highest_ - 1 : -highest_;
  }

  using Words = std::array<uint32_t, 4>; // a texel; only a 64-bit channel takes two

  double load(const Words &texel) const {
    if (bits_ == 0 || isPadding_)
      return absent_;
    if (bits_ == 64)
      return texel[0] + 0x1p32 * (isSigned_ ? double(static_cast<int32_t>(texel[1])) : texel[1]);
    const uint32_t code = texel[shift_ / 32] >> shift_ % 32 & mask_;
    if (encoding_ == ir::Encoding::Float)
      return bits_ == 32 ? std::bit_cast<float>(code) : SmallFloat(bits_).decode(code);
    const double value = std::max(code > highest_ ? code - (mask_ + 1.0) : code, lowest_) / scale_;
    if (isSrgb_)
      return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    return value;
  }

  void store(double value, Words &texel) const {
    if (bits_ == 0)
      return;
    if (bits_ == 64)
      return storeWide(std::isnan(value) ? 0 : std::rint(value), texel);
    if (isPadding_)
      value = 1;
    if (isSrgb_)
      value = value < 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
    uint32_t code = 0;
    if (encoding_ == ir::Encoding::Float)
      code = bits_ == 32 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                         : SmallFloat(bits_).encode(value);
    else if (!std::isnan(value))
      code = std::llrint(std::clamp(value * scale_, lowest_, highest_)) & mask_;
    texel[shift_ / 32] |= code << shift_ % 32;
  }

private:
  void storeWide(double value, Words &texel) const {
    const double end = isSigned_ ? 0x1p63 : 0x1p64;
    const uint64_t code = value >= end ? UINT64_MAX >> int{isSigned_}
                          : value >= 0 ? static_cast<uint64_t>(value)
                          : isSigned_
                              ? static_cast<uint64_t>(static_cast<int64_t>(std::max(value, -end)))
                              : 0;
    texel = {static_cast<uint32_t>(code), static_cast<uint32_t>(code >> 32)};
  }

  ir::Encoding encoding_;
  unsigned bits_, shift_ = 0;
  uint32_t mask_;
  bool isSigned_, isSrgb_, isPadding_;
  double highest_, lowest_ = 0, scale_ = 1, absent_;
};

std::array<Channel, 4> channelsOf(Format format, size_t bytes, size_t values) {
  if (values % 4 != 0 || bytes != values / 4 * format.bytes())
    misuse(bytes, " bytes of ", format.name(), " do not match ", values, " RGBA values");
  const ir::Format &layout = Access::format(format);
  return {Channel(layout, 0), Channel(layout, 1), Channel(layout, 2), Channel(layout, 3)};
}

template <class T>
void decodeTexels(Format format, std::span<const std::byte> texels, std::span<T> rgba) {
  const std::array<Channel, 4> channels = channelsOf(format, texels.size(), rgba.size());
  const size_t size = format.bytes();
  for (size_t texel = 0; texel < rgba.size() / 4; ++texel) {
    Channel::Words words = {};
    std::memcpy(words.data(), &texels[texel * size], size);
    for (size_t channel = 0; channel < 4; ++channel)
      rgba[4 * texel + channel] = static_cast<T>(channels[channel].load(words));
  }
}

template <class T>
void encodeTexels(Format format, std::span<const T> rgba, std::span<std::byte> texels) {
  const std::array<Channel, 4> channels = channelsOf(format, texels.size(), rgba.size());
  const size_t size = format.bytes();
  for (size_t texel = 0; texel < rgba.size() / 4; ++texel) {
    Channel::Words words = {};
    for (size_t channel = 0; channel < 4; ++channel)
      channels[channel].store(rgba[4 * texel + channel], words);
    std::memcpy(&texels[texel * size], words.data(), size);
  }
}

} // namespace

Format::Format(std::string_view qualifier) {
  const std::optional<Format> format = find(qualifier);
  if (!format)
    misuse("'", qualifier, "' is not a GLSL image format, such as rgba8, r32f or rg16ui");
  code_ = format->code_;
}

std::optional<Format> Format::find(std::string_view qualifier) {
  const ir::Format *format = ir::findAnyFormat(qualifier);
  return format ? std::optional(Access::format(*format)) : std::nullopt;
}

std::vector<Format> Format::all() {
  std::vector<Format> all;
  for (const ir::Format &format : ir::coreFormats())
    all.push_back(Access::format(format));
  return all;
}

std::string_view Format::name() const { return Access::format(*this).name; }
unsigned Format::bytes() const { return Access::format(*this).bytes(); }

unsigned Format::channels() const {
  unsigned count = 4;
  while (bits(count - 1) == 0)
    --count;
  return count;
}

ScalarType Format::scalar() const {
  return static_cast<ScalarType>(Access::format(*this).scalar());
}

unsigned Format::bits(unsigned channel) const {
  const ir::Format &format = Access::format(*this);
  return channel < 4 && !isPadding(format, channel) ? format.bits[fieldOf(format, channel)] : 0;
}

bool Format::isNormalized() const {
  const ir::Encoding encoding = Access::format(*this).encoding;
  return encoding == ir::Encoding::Unorm || encoding == ir::Encoding::Snorm;
}

void Format::decode(std::span<const std::byte> texels, std::span<float> rgba) const {
  decodeTexels(*this, texels, rgba);
}

void Format::decode(std::span<const std::byte> texels, std::span<double> rgba) const {
  decodeTexels(*this, texels, rgba);
}

void Format::encode(std::span<const float> rgba, std::span<std::byte> texels) const {
  encodeTexels(*this, rgba, texels);
}

void Format::encode(std::span<const double> rgba, std::span<std::byte> texels) const {
  encodeTexels(*this, rgba, texels);
}

} // namespace glslcl
