// The scalar types. Each is a kind and a width, and the order of their names means nothing.
#pragma once

#include <cstdint>
#include <iterator>
#include <string_view>

namespace glslcl::ir {

enum class NumberKind : uint8_t { Bool, Signed, Unsigned, Real };
enum class Scalar : uint8_t { Bool, Int, Uint, Float, Double, U8, U16, I64, U64, I8, I16, Half };

struct ScalarInfo {
  Scalar id;
  NumberKind kind;
  unsigned bytes;                // in memory, where a bool takes 4
  std::string_view name, prefix; // as GLSL spells it, and what stands before "vec"
};

inline constexpr ScalarInfo kScalars[] = {
    {Scalar::Bool, NumberKind::Bool, 4, "bool", "b"},
    {Scalar::Int, NumberKind::Signed, 4, "int", "i"},
    {Scalar::Uint, NumberKind::Unsigned, 4, "uint", "u"},
    {Scalar::Float, NumberKind::Real, 4, "float", ""},
    {Scalar::Double, NumberKind::Real, 8, "double", "d"},
    {Scalar::U8, NumberKind::Unsigned, 1, "uint8_t", "u8"},
    {Scalar::U16, NumberKind::Unsigned, 2, "uint16_t", "u16"},
    {Scalar::I64, NumberKind::Signed, 8, "int64_t", "i64"},
    {Scalar::U64, NumberKind::Unsigned, 8, "uint64_t", "u64"},
    {Scalar::I8, NumberKind::Signed, 1, "int8_t", "i8"},
    {Scalar::I16, NumberKind::Signed, 2, "int16_t", "i16"},
    {Scalar::Half, NumberKind::Real, 2, "float16_t", "f16"},
};
constexpr unsigned kScalarCount = std::size(kScalars);

constexpr const ScalarInfo &info(Scalar scalar) { return kScalars[static_cast<unsigned>(scalar)]; }
constexpr NumberKind kindOf(Scalar scalar) { return info(scalar).kind; }
constexpr unsigned bytesOf(Scalar scalar) { return info(scalar).bytes; }
constexpr unsigned bitsOf(Scalar scalar) { return 8 * bytesOf(scalar); }

// There must be one of this kind and width.
constexpr Scalar scalarOf(NumberKind kind, unsigned bytes) {
  for (const ScalarInfo &row : kScalars)
    if (row.kind == kind && row.bytes == bytes)
      return row.id;
  __builtin_unreachable();
}
// The unsigned integer that has as many bits.
constexpr Scalar unsignedOf(Scalar scalar) {
  return scalarOf(NumberKind::Unsigned, bytesOf(scalar));
}

// Widens an 8- or 16-bit scalar to the 32-bit one of its kind, and leaves others unchanged.
constexpr Scalar promoted(Scalar scalar) {
  return bytesOf(scalar) < 4 ? scalarOf(kindOf(scalar), 4) : scalar;
}

// Whether GLSL has it only through an extension for sized types.
constexpr bool isSized(Scalar scalar) { return bytesOf(scalar) != 4 && scalar != Scalar::Double; }

// These convert between a number and the bits of the nearest 16-bit float. Ties round to even.
uint16_t encodeHalf(double value);
double decodeHalf(uint16_t bits);
// The bits of the nearest half, float or double.
uint64_t encodeReal(Scalar scalar, double value);

} // namespace glslcl::ir
