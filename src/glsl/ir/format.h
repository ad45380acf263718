// The 39 image formats of GLSL 4.20, section 4.4.6.2, and the two of GL_EXT_shader_image_int64.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace glslcl::ir {

enum class Scalar : uint8_t;
enum class Encoding : uint8_t { Float, Unorm, Snorm, Int, Uint };

struct Format {
  std::string_view name; // the layout qualifier
  Encoding encoding;
  std::array<uint8_t, 4> bits; // per channel, red in the lowest bits; 0 if absent
  bool inEs;

  unsigned channels() const;
  unsigned bytes() const;
  Scalar scalar() const; // what a shader sees: Float, Int, Uint, I64 or U64
  unsigned code() const; // the position in allFormats(), which descriptors store
};

std::span<const Format> formats();
std::span<const Format> coreFormats(); // the first 39
// The one format in which images of this scalar have atomics.
const Format &atomicFormat(Scalar scalar);
const Format *findFormat(std::string_view name);

} // namespace glslcl::ir
