// Which words are keywords, type names or reserved, in each version (GLSL 4.60, section 3.6).
#pragma once

#include "glsl/builtins/language.h"
#include "glsl/preprocess/token.h"

namespace glslcl::glsl {

// Qualifiers come first, so that each can be a bit of a set.
enum class Word : uint8_t {
  // clang-format off
  Const, In, Out, InOut, Attribute, Varying, Uniform, Buffer, Shared,
  Centroid, Sample, Patch, Smooth, Flat, NoPerspective, Invariant, Precise, Lowp, Mediump, Highp,
  Coherent, Volatile, Restrict, ReadOnly, WriteOnly, Layout, Subroutine, NonUniform,
  Break, Case, Continue, Default, Demote, Discard, Do, Else, For, If, Precision, Return, Struct, Switch,
  While, True, False,
  ExternalSampler, SubpassInput, Reserved,
  // clang-format on
};

struct Keyword {
  std::string_view text;
  Word word;
  Availability availability = {};
  // Where the word is reserved: even if it is unavailable there, it cannot be an identifier.
  Availability reservation = since(0);
};

llvm::StringRef spelling(Word word);

// Fills in Name::keyword and Name::type.
void classify(Name &name, ir::Types &types);
// Says which languages have a classified word as a keyword or a type. Empty if none does.
std::optional<Availability> availabilityOf(const Name &name);
bool isReserved(const Name &name, const Language &language);

} // namespace glslcl::glsl
