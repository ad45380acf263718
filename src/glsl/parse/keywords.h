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
  Availability reservation = since(0); // where, being unavailable, it is no identifier either
};

llvm::StringRef spelling(Word word);

// Fills in Name::keyword and Name::type.
void classify(Name &name, ir::Types &types);
// Where a classified word is a keyword or a type; empty if it is one nowhere.
std::optional<Availability> availabilityOf(const Name &name);
bool isReserved(const Name &name, const Language &language);

} // namespace glslcl::glsl
