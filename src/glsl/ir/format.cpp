#include "glsl/ir/format.h"

#include "glsl/ir/type.h"

#include <algorithm>

namespace glslcl::ir {
namespace {

using enum Encoding;

// Descriptors store positions in this table, so its order is fixed.
constexpr Format kFormats[] = {
    {"rgba32f", Float, {32, 32, 32, 32}, true},
    {"rgba16f", Float, {16, 16, 16, 16}, true},
    {"rg32f", Float, {32, 32}},
    {"rg16f", Float, {16, 16}},
    {"r11f_g11f_b10f", Float, {11, 11, 10}},
    {"r32f", Float, {32}, true},
    {"r16f", Float, {16}},
    {"rgba16", Unorm, {16, 16, 16, 16}},
    {"rgb10_a2", Unorm, {10, 10, 10, 2}},
    {"rgba8", Unorm, {8, 8, 8, 8}, true},
    {"rg16", Unorm, {16, 16}},
    {"rg8", Unorm, {8, 8}},
    {"r16", Unorm, {16}},
    {"r8", Unorm, {8}},
    {"rgba16_snorm", Snorm, {16, 16, 16, 16}},
    {"rgba8_snorm", Snorm, {8, 8, 8, 8}, true},
    {"rg16_snorm", Snorm, {16, 16}},
    {"rg8_snorm", Snorm, {8, 8}},
    {"r16_snorm", Snorm, {16}},
    {"r8_snorm", Snorm, {8}},
    {"rgba32i", Int, {32, 32, 32, 32}, true},
    {"rgba16i", Int, {16, 16, 16, 16}, true},
    {"rgba8i", Int, {8, 8, 8, 8}, true},
    {"rg32i", Int, {32, 32}},
    {"rg16i", Int, {16, 16}},
    {"rg8i", Int, {8, 8}},
    {"r32i", Int, {32}, true},
    {"r16i", Int, {16}},
    {"r8i", Int, {8}},
    {"rgba32ui", Uint, {32, 32, 32, 32}, true},
    {"rgba16ui", Uint, {16, 16, 16, 16}, true},
    {"rgb10_a2ui", Uint, {10, 10, 10, 2}},
    {"rgba8ui", Uint, {8, 8, 8, 8}, true},
    {"rg32ui", Uint, {32, 32}},
    {"rg16ui", Uint, {16, 16}},
    {"rg8ui", Uint, {8, 8}},
    {"r32ui", Uint, {32}, true},
    {"r16ui", Uint, {16}},
    {"r8ui", Uint, {8}},
    {"r64i", Int, {64}},
    {"r64ui", Uint, {64}},
    {"rgba8_srgb", Unorm, {8, 8, 8, 8}, false, IsSrgb},
    {"bgra8", Unorm, {8, 8, 8, 8}, false, IsBgra},
    {"bgra8_srgb", Unorm, {8, 8, 8, 8}, false, IsBgra | IsSrgb},
    {"bgrx8", Unorm, {8, 8, 8, 8}, false, IsBgra | IsOpaque},
    {"rgbx8", Unorm, {8, 8, 8, 8}, false, IsOpaque},
    {"rgb565", Unorm, {5, 6, 5}, false, IsBgra}, // named from the highest bits, as everywhere
    {"a8", Unorm, {8}, false, IsAlpha},
    {"bgr10_a2", Unorm, {10, 10, 10, 2}, false, IsBgra},
    {"bgr10_x2", Unorm, {10, 10, 10, 2}, false, IsBgra | IsOpaque},
    {"rgb10_x2", Unorm, {10, 10, 10, 2}, false, IsOpaque},
};
constexpr size_t kCoreFormats = 39, kGlslFormats = 41;

} // namespace

unsigned Format::channels() const { return bits.size() - std::ranges::count(bits, 0); }

unsigned Format::bytes() const { return (bits[0] + bits[1] + bits[2] + bits[3]) / 8; }

Scalar Format::scalar() const {
  if (encoding != Int && encoding != Uint)
    return Scalar::Float;
  return scalarOf(encoding == Int ? NumberKind::Signed : NumberKind::Unsigned,
                  std::max(bits[0] / 8, 4));
}

unsigned Format::code() const { return this - kFormats; }

std::span<const Format> allFormats() { return kFormats; }

std::span<const Format> formats() { return allFormats().first(kGlslFormats); }

std::span<const Format> coreFormats() { return formats().first(kCoreFormats); }

const Format &atomicFormat(Scalar scalar) {
  return *std::ranges::find_if(kFormats, [&](const Format &format) {
    return format.scalar() == scalar && format.channels() == 1 && format.bytes() == bytesOf(scalar);
  });
}

const Format *findAnyFormat(std::string_view name) {
  const auto found = std::ranges::find(allFormats(), name, &Format::name);
  return found == allFormats().end() ? nullptr : &*found;
}

const Format *findFormat(std::string_view name) {
  const Format *found = findAnyFormat(name);
  return found && found->code() < kGlslFormats ? found : nullptr;
}

} // namespace glslcl::ir
