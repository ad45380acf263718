// OpenGL's texel conversions in double precision. It shares nothing with the compiler's codecs:
// all that it takes from a Format is the name.
#pragma once

#include "task.h"

#include <random>

namespace glslcl::reference {

using Texel = std::array<double, 4>;

class TexelModel {
public:
  explicit TexelModel(Format format);
  size_t bytes() const { return bytes_; }
  bool isNormalized() const { return kind_ == Unorm || kind_ == Snorm; }

  Texel load(const std::byte *texel) const;
  void store(const Texel &value, std::byte *texel) const;

  // Texels in which each channel of up to 16 bits runs through its codes in an order of its own.
  Bytes everyCode(size_t texels) const;
  // A value to store, often out of range, on which every permitted way of rounding agrees.
  Texel randomValue(std::mt19937 &random) const;

private:
  enum Kind : uint8_t { Float, Unorm, Snorm, Int, Uint };
  double decode(uint32_t code, unsigned bits) const;
  uint32_t encode(double value, unsigned bits) const;
  double randomChannel(unsigned bits, std::mt19937 &random) const;
  void pack(const std::array<uint32_t, 4> &codes, std::byte *texel) const;

  Kind kind_;
  std::vector<unsigned> bits_; // of each channel, from the lowest
  size_t bytes_ = 0;
};

} // namespace glslcl::reference
