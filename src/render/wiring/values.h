// Parses the values of options, the same way in every locale. All throw on bad text.
#pragma once

#include "render/wiring/pass.h"

#include <initializer_list>

namespace glslcl::render::wiring {

uint64_t parseCount(std::string_view text, uint64_t least, uint64_t most);
std::vector<uint64_t> parseExtents(std::string_view text);
std::vector<Number> parseNumbers(std::string_view text); // between commas or blanks
// The position of `word` among `choices`.
unsigned parseChoice(std::string_view word, std::initializer_list<std::string_view> choices);

std::pair<std::string, std::string> parseNamed(const std::string &text); // NAME=VALUE
// These take what follows "NAME=".
Source parseImageSource(std::string text);
Source parseBlockSource(std::string text);
Sampler parseSampler(std::string_view text);
Attribute parseAttribute(const std::string &name, std::string text);

std::array<double, 4> parseFour(std::string_view text); // numbers between commas
PixelRect parseRectangle(std::string_view text);
BlendRule parseBlend(std::string_view text);

std::vector<std::string_view> splitWords(std::string_view text, std::string_view separators);

} // namespace glslcl::render::wiring
