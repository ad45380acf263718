// The words of the IR text, shared by the printer and the parser.
#pragma once

#include "glsl/ir/pinned.h"

#include <llvm/ADT/StringExtras.h>

namespace glslcl::ir::vocabulary {

using Words = llvm::ArrayRef<llvm::StringLiteral>;

// Each list is in the order of its enumeration, or of its flags' bits.
inline constexpr llvm::StringLiteral kStages[] = {"vertex",       "fragment",        "compute",
                                                  "tess_control", "tess_evaluation", "geometry"};
inline constexpr llvm::StringLiteral kPrimitives[] = {
    "points", "lines",    "lines_adjacency", "triangles",     "triangles_adjacency",
    "quads",  "isolines", "line_strip",      "triangle_strip"};
inline constexpr llvm::StringLiteral kSpacings[] = {"equal", "fractional_even", "fractional_odd"};
inline constexpr llvm::StringLiteral kWindings[] = {"cw", "ccw"};
inline constexpr llvm::StringLiteral kLoopHints[] = {"unroll", "dont_unroll"};
inline constexpr llvm::StringLiteral kMathFlags[] = {"pinned", "correctly_rounded"};
inline constexpr llvm::StringLiteral kSpaces[] = {
    "private",       "constant",      "shared",     "input",  "output",      "uniform",
    "uniform_block", "storage_block", "parameters", "device", "image_object"};
inline constexpr llvm::StringLiteral kMemoryQualifiers[] = {"coherent", "volatile", "restrict",
                                                            "readonly", "writeonly"};
inline constexpr llvm::StringLiteral kInterpolations[] = {"", "smooth", "flat", "noperspective"};
inline constexpr llvm::StringLiteral kMatrixOrders[] = {"", "column_major", "row_major"};
inline constexpr llvm::StringLiteral kAtomics[] = {"add", "min", "max",      "and",
                                                   "or",  "xor", "exchange", "comp_swap"};
inline constexpr llvm::StringLiteral kCombiners[] = {"add", "mul", "min", "max",
                                                     "and", "or",  "xor"};
inline constexpr llvm::StringLiteral kScopes[] = {"device", "group", "shared"};
inline constexpr llvm::StringLiteral kTextureFlags[] = {"bias", "lod", "grad", "offset"};
inline constexpr llvm::StringLiteral kDerivativeFlags[] = {"y", "coarse"};
inline constexpr llvm::StringLiteral kAccessFlags[] = {"volatile", "aligned", "unaligned",
                                                       "scattered", "owned"};
inline constexpr llvm::StringLiteral kComponents = "xyzw";

template <typename Owner, typename T>
struct Property {
  llvm::StringLiteral word;
  T Owner::*member;
};

inline constexpr Property<Decorations, int> kNumberedDecorations[] = {
    {"location", &Decorations::location}, {"component", &Decorations::component},
    {"index", &Decorations::index},       {"binding", &Decorations::binding},
    {"set", &Decorations::set},           {"offset", &Decorations::offset},
    {"align", &Decorations::align},       {"stream", &Decorations::stream}};
// Each is written as word=value, where the value is one of `values`, or a number if there are none.
struct PrimitiveProperty {
  llvm::StringLiteral word;
  int PrimitiveLayout::*member;
  Words values = {};
};
inline constexpr PrimitiveProperty kPrimitiveProperties[] = {
    {"input", &PrimitiveLayout::input, kPrimitives},
    {"output", &PrimitiveLayout::output, kPrimitives},
    {"vertices", &PrimitiveLayout::vertices},
    {"invocations", &PrimitiveLayout::invocations},
    {"spacing", &PrimitiveLayout::spacing, kSpacings},
    {"winding", &PrimitiveLayout::winding, kWindings},
    {"point_mode", &PrimitiveLayout::pointMode}};
inline constexpr Property<ShaderInfo, bool> kShaderFlags[] = {
    {"precise", &ShaderInfo::precise},
    {"early_fragment_tests", &ShaderInfo::earlyFragmentTests},
    {"origin_upper_left", &ShaderInfo::originUpperLeft},
    {"pixel_center_integer", &ShaderInfo::pixelCenterInteger},
    {"depth_from_zero", &ShaderInfo::depthFromZero}};
inline constexpr Property<Global, bool> kGlobalFlags[] = {{"block", &Global::isBlock},
                                                          {"anonymous", &Global::isAnonymous}};
inline constexpr Property<Function, bool> kFunctionFlags[] = {
    {"builtin", &Function::isBuiltin}, {"never_inline", &Function::neverInline}};

// The words for an attribute. Its value is written either as one word or as a set of words.
struct AttributeWords {
  Words words;
  bool areFlags = false;

  bool covers(uint64_t attr) const { return attr < (areFlags ? 1U << words.size() : words.size()); }
};

inline AttributeWords wordsFor(Op op) {
  if (mayRound(op))
    return {kMathFlags, true};
  switch (info(op).attr) {
  case AttrKind::Atomic:
    return {kAtomics};
  case AttrKind::Combiner:
    return {kCombiners};
  case AttrKind::Scope:
    return {kScopes};
  case AttrKind::Texture:
    return {kTextureFlags, true};
  case AttrKind::Derivative:
    return {kDerivativeFlags, true};
  case AttrKind::Loop:
    return {kLoopHints, true};
  case AttrKind::Access:
    return {kAccessFlags, true};
  default:
    return {{}, true};
  }
}

inline bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

} // namespace glslcl::ir::vocabulary
