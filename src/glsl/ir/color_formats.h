// Formats that hosts have but GLSL cannot name: rgba8 with the sRGB curve, with blue first, or with
// both. They can be bound to a sampler, an output or an image without a format qualifier.
#pragma once

#include "glsl/ir/format.h"

namespace glslcl::ir {

enum ColorFlag : uint8_t { IsSrgb = 1, IsBgra = 2 };

unsigned colorFlagsOf(const Format &format);
std::span<const Format> allFormats(); // formats() and then these
const Format *findAnyFormat(std::string_view name);

} // namespace glslcl::ir
