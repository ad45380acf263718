// Formats that hosts have but GLSL cannot name: rgba8 with sRGB's curve, or with blue first. A
// sampler, an output or an image without a format qualifier may be given one.
#pragma once

#include "glsl/ir/format.h"

namespace glslcl::ir {

enum ColorFlag : uint8_t { IsSrgb = 1, IsBgra = 2 };

unsigned colorFlagsOf(const Format &format);
std::span<const Format> allFormats(); // formats() and then these

} // namespace glslcl::ir
