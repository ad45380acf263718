// OpenGL 4.6, sections 2.3.4 (small floats), 2.3.5 (fixed point) and 8.26 (image conversions).
#include "texel_model.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace glslcl::reference {
namespace {

uint32_t lowBits(unsigned bits) { return uint32_t((uint64_t(1) << bits) - 1); }
int32_t signExtended(uint32_t code, unsigned bits) {
  return int32_t(code << (32 - bits)) >> (32 - bits);
}

// Floats of 16, 11 and 10 bits have five of exponent; only the first has a sign.
int mantissaBits(unsigned bits) { return bits == 16 ? 10 : int(bits) - 5; }

double decodeSmallFloat(uint32_t code, unsigned bits) {
  const int width = mantissaBits(bits), exponent = int(code >> width) & 31;
  const uint32_t mantissa = code & lowBits(width);
  if (exponent == 31 && mantissa != 0)
    return NAN;
  const double magnitude = exponent == 31 ? INFINITY
                           : exponent == 0
                               ? std::ldexp(mantissa, -14 - width)
                               : std::ldexp(mantissa + (1 << width), exponent - 15 - width);
  return code >> 15 ? -magnitude : magnitude;
}

uint32_t encodeSmallFloat(double value, unsigned bits) {
  const int width = mantissaBits(bits);
  const uint32_t infinity = 31u << width, sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isnan(value))
    return infinity | 1;
  if (sign != 0 && bits != 16)
    return 0;
  if (std::isinf(value))
    return sign | infinity;
  const int exponent = std::max(std::ilogb(value), -14);
  const auto steps = uint32_t(std::ldexp(std::abs(value), width - exponent));
  return sign | std::min((uint32_t(exponent + 14) << width) + steps, infinity - 1);
}

// Keeps 32-bit floats normal and finite: OpenGL promises nothing about the others.
uint32_t ordinaryFloat(uint32_t code) { return (code & 0x8fffffff) | 0x30000000; }

} // namespace

TexelModel::TexelModel(Format format) {
  const std::string name(format.name());
  const size_t letters = name.find_first_of("0123456789");
  kind_ = name.ends_with("snorm") ? Snorm
          : name.ends_with("ui")  ? Uint
          : name.ends_with('i')   ? Int
          : name.ends_with('f')   ? Float
                                  : Unorm;
  if (name.starts_with("r11f"))
    bits_ = {11, 11, 10};
  else if (name.starts_with("rgb10"))
    bits_ = {10, 10, 10, 2};
  else
    bits_.assign(letters, std::stoi(name.substr(letters)));
  bytes_ = std::reduce(bits_.begin(), bits_.end()) / 8;
}

double TexelModel::decode(uint32_t code, unsigned bits) const {
  switch (kind_) {
  case Float:
    return bits == 32 ? std::bit_cast<float>(code) : decodeSmallFloat(code, bits);
  case Unorm:
    return double(code) / lowBits(bits);
  case Snorm:
    return std::max(double(signExtended(code, bits)) / lowBits(bits - 1), -1.0);
  case Int:
    return signExtended(code, bits);
  default:
    return code;
  }
}

uint32_t TexelModel::encode(double value, unsigned bits) const {
  const double highest = lowBits(kind_ == Snorm || kind_ == Int ? bits - 1 : bits);
  switch (kind_) {
  case Float:
    return bits == 32 ? std::bit_cast<uint32_t>(float(value)) : encodeSmallFloat(value, bits);
  case Unorm:
    return std::llround(std::clamp(value, 0.0, 1.0) * highest);
  case Snorm:
    return std::llround(std::clamp(value, -1.0, 1.0) * highest);
  default:
    return std::llround(std::clamp(value, kind_ == Int ? -highest - 1 : 0, highest));
  }
}

Texel TexelModel::load(const std::byte *texel) const {
  Texel value = {0, 0, 0, 1};
  unsigned position = 0;
  for (size_t channel = 0; channel < bits_.size(); position += bits_[channel++]) {
    uint32_t word = 0;
    std::memcpy(&word, texel + position / 32 * 4, std::min<size_t>(bytes_, 4));
    value[channel] = decode(word >> position % 32 & lowBits(bits_[channel]), bits_[channel]);
  }
  return value;
}

void TexelModel::pack(const std::array<uint32_t, 4> &codes, std::byte *texel) const {
  std::array<uint32_t, 4> words{};
  unsigned position = 0;
  for (size_t channel = 0; channel < bits_.size(); position += bits_[channel++])
    words[position / 32] |= (codes[channel] & lowBits(bits_[channel])) << position % 32;
  std::memcpy(texel, words.data(), bytes_);
}

void TexelModel::store(const Texel &value, std::byte *texel) const {
  std::array<uint32_t, 4> codes{};
  for (size_t channel = 0; channel < bits_.size(); ++channel)
    codes[channel] = encode(value[channel], bits_[channel]);
  pack(codes, texel);
}

Bytes TexelModel::everyCode(size_t texels) const {
  // An odd multiplier permutes the codes of every width.
  constexpr uint32_t kMultipliers[] = {2654435761, 2246822519, 3266489917, 668265263};
  Bytes result(texels * bytes_);
  for (uint32_t i = 0; i < texels; ++i) {
    std::array<uint32_t, 4> codes{};
    for (size_t channel = 0; channel < 4; ++channel) {
      const uint32_t code = (i + 1) * kMultipliers[channel];
      codes[channel] = kind_ == Float && bits_[0] == 32 ? ordinaryFloat(code) : code;
    }
    pack(codes, &result[i * bytes_]);
  }
  return result;
}

double TexelModel::randomChannel(unsigned bits, std::mt19937 &random) const {
  const uint32_t word = random(), code = word & lowBits(bits);
  const bool isExtreme = random() % 4 == 0;
  const double nudge = double(random() % 100) / 250; // under half a step
  if (kind_ == Int)
    return isExtreme ? int32_t(word) >> random() % 32 : decode(code, bits);
  if (kind_ == Uint)
    return isExtreme ? word >> random() % 32 : code;
  if (bits == 32)
    return decode(ordinaryFloat(word), 32);
  constexpr double kExtremes[] = {0, 1, -1, 1.5, -3, 65520, 1e9, -1e9};
  const double value = decode(code, bits), next = decode((code + 1) & lowBits(bits), bits);
  if (isExtreme)
    return kExtremes[word % std::size(kExtremes)];
  if (kind_ == Float)
    return std::isfinite(value) && std::isfinite(next) ? value + nudge * (next - value) : value;
  return value + (word >> 31 ? nudge : -nudge) / lowBits(bits);
}

Texel TexelModel::randomValue(std::mt19937 &random) const {
  Texel value{};
  for (size_t channel = 0; channel < 4; ++channel)
    value[channel] = randomChannel(bits_[channel % bits_.size()], random);
  return value;
}

} // namespace glslcl::reference
