// The 39 image formats of GLSL 4.20, section 4.4.6.2, the two of GL_EXT_shader_image_int64, and
// those of window systems.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace glslcl::ir {

enum class Scalar : uint8_t;
enum class Encoding : uint8_t { Float, Unorm, Snorm, Int, Uint };

// How the fields of a format that GLSL cannot name differ from red, green, blue and alpha.
enum ColorFlag : uint8_t {
  IsSrgb = 1,
  IsBgra = 2,   // blue comes first and red third
  IsOpaque = 4, // the fourth field is padding, which is written as ones
  IsAlpha = 8,  // the only field is alpha
};

struct Format {
  std::string_view name; // the layout qualifier
  Encoding encoding;
  std::array<uint8_t, 4> bits; // per field, from the lowest bits up; 0 if absent
  bool inEs;
  uint8_t colorFlags = 0;

  unsigned channels() const; // counts the fields
  unsigned bytes() const;
  Scalar scalar() const; // what a shader sees: Float, Int, Uint, I64 or U64
  unsigned code() const; // the position in allFormats(), which descriptors store
};

// Includes the formats that hosts have but GLSL cannot name. Those can be bound to a sampler, an
// output or an image without a format qualifier.
std::span<const Format> allFormats();
std::span<const Format> formats();     // the first 41
std::span<const Format> coreFormats(); // the first 39
// The one format in which images of this scalar have atomics.
const Format &atomicFormat(Scalar scalar);
const Format *findFormat(std::string_view name); // among formats()
const Format *findAnyFormat(std::string_view name);

} // namespace glslcl::ir
