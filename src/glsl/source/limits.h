// Bounds on the source, far above what real shaders need. ir/limits.h has those on the IR.
#pragma once

#include <cstdint>

namespace glslcl::glsl {

constexpr uint32_t kMaxSourceBytes = 32 << 20; // with every included file
constexpr uint32_t kMaxTokens =
    4'000'000; // read from files or made by macros; a long one counts as several
constexpr unsigned kMaxTokenLength = 65536;
constexpr unsigned kMaxIncludeDepth = 64;
constexpr unsigned kMaxIncludes = 10'000;
constexpr unsigned kMaxMacroParameters = 256;
// Of expressions and statements together, of macro arguments, and of #if expressions. Chains of
// binary operators and of `else if` do not count as nesting.
constexpr unsigned kMaxNesting = 512;
constexpr unsigned kMaxElseIfs = 16384;       // in one chain
constexpr unsigned kMaxTypeDepth = 64;        // arrays and structs inside each other
constexpr uint64_t kMaxTypeScalars = 1 << 28; // in one array, struct or block
// The most scalar operations that folding constants, and comparing or laying out aggregates, may
// take.
constexpr uint64_t kMaxExpandedOperations = 8'000'000;
constexpr unsigned kMaxParameters = 256; // of a function
constexpr unsigned kMaxOverloads = 1024; // of one name
constexpr unsigned kMaxFields = 16'383;  // of a struct or block, with those of structs inside
constexpr unsigned kMaxErrors = 50;
constexpr unsigned kMaxWarnings = 200;

} // namespace glslcl::glsl
