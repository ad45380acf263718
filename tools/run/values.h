// Parses the values of glslcl-run's options, the same way in every locale. All throw on bad text.
#pragma once

#include "run/job.h"

#include <initializer_list>

namespace glslcl::run {

uint64_t parseCount(std::string_view text, uint64_t least, uint64_t most);
std::vector<uint64_t> parseExtents(std::string_view text);
std::vector<Number> parseNumbers(std::string_view text); // between commas or blanks
// The position of `word` among `choices`.
unsigned parseChoice(std::string_view word, std::initializer_list<std::string_view> choices);

// These take what follows "NAME=".
Source parseImageSource(std::string text);
Source parseBlockSource(std::string text);
SamplerChoice parseSampler(const std::string &name, std::string_view text);
Sampler samplerFrom(const SamplerChoice &choice);
Attribute parseAttribute(const std::string &name, std::string text);

std::vector<std::string_view> splitWords(std::string_view text, std::string_view separators);

} // namespace glslcl::run
