// The texture lookup functions that filter (GLSL 4.60, section 8.9.2), and their legacy spellings.
#include "glsl/builtins/samplers.h"

namespace glslcl::glsl {
namespace sampling {
namespace {

using ir::Dim;
using ir::HasBias;
using ir::HasGrad;
using ir::HasLod;
using ir::HasOffset;
using enum Extension;

constexpr unsigned kProjected = 16; // beside the ir::TextureFlag bits

struct Variant {
  std::string_view suffix;
  unsigned flags;
};

constexpr Variant kVariants[] = {
    {"", 0},
    {"Proj", kProjected},
    {"Lod", HasLod},
    {"ProjLod", kProjected | HasLod},
    {"Grad", HasGrad},
    {"ProjGrad", kProjected | HasGrad},
    {"Offset", HasOffset},
    {"ProjOffset", kProjected | HasOffset},
    {"LodOffset", HasLod | HasOffset},
    {"ProjLodOffset", kProjected | HasLod | HasOffset},
    {"GradOffset", HasGrad | HasOffset},
    {"ProjGradOffset", kProjected | HasGrad | HasOffset},
};

// A function's name is a stem, then a variant's suffix, then a vendor's suffix. A legacy stem such
// as texture2D takes only one sampler type.
struct Spelling {
  std::string_view stem, sampler, vendor;
  unsigned variants;   // the flags that it may have
  unsigned needsOneOf; // if not 0, it must have one of these
  Availability gate;
};

constexpr unsigned kLegacy = kProjected | HasLod, kExplicit = HasLod | HasGrad;
constexpr unsigned kGrad = kProjected | HasGrad;
constexpr Availability kOld = Availability{}.until(420, 300).openGlOnly();
constexpr Availability kOldDesktop = since(110).until(420).openGlOnly();
constexpr Availability kArrays = since(0, 0, {EXT_texture_array});
constexpr Availability kArbGrad = since(0, 0, {ARB_shader_texture_lod});
constexpr Availability kExtLod = since(0, 0, {EXT_shader_texture_lod});
constexpr Availability kExtShadow = since(0, 0, {EXT_shadow_samplers});

// clang-format off
constexpr Spelling kSpellings[] = {
    {"texture",        "",                     "",    ~0U,                0,         kSamplerFunctions},
    {"texture1D",      "sampler1D",            "",    kLegacy,            0,         kOldDesktop},
    {"texture2D",      "sampler2D",            "",    kLegacy,            0,         kOld},
    {"texture3D",      "sampler3D",            "",    kLegacy,            0,         kOld},
    {"textureCube",    "samplerCube",          "",    kLegacy,            0,         kOld},
    {"texture2DRect",  "sampler2DRect",        "",    kLegacy,            0,         since(110).openGlOnly()},
    {"shadow1D",       "sampler1DShadow",      "",    kLegacy,            0,         kOldDesktop},
    {"shadow2D",       "sampler2DShadow",      "",    kLegacy,            0,         kOldDesktop},
    {"shadow2DRect",   "sampler2DRectShadow",  "",    kLegacy,            0,         since(110).openGlOnly()},
    {"texture1DArray", "sampler1DArray",       "",    kLegacy,            0,         kArrays},
    {"texture2DArray", "sampler2DArray",       "",    kLegacy,            0,         kArrays},
    {"shadow1DArray",  "sampler1DArrayShadow", "",    kLegacy,            0,         kArrays},
    {"shadow2DArray",  "sampler2DArrayShadow", "",    0,                  0,         kArrays},
    {"texture1D",      "sampler1D",            "ARB", kGrad,              HasGrad,   kArbGrad},
    {"texture2D",      "sampler2D",            "ARB", kGrad,              HasGrad,   kArbGrad},
    {"texture3D",      "sampler3D",            "ARB", kGrad,              HasGrad,   kArbGrad},
    {"textureCube",    "samplerCube",          "ARB", kGrad,              HasGrad,   kArbGrad},
    {"texture2DRect",  "sampler2DRect",        "ARB", kGrad,              HasGrad,   kArbGrad},
    {"shadow1D",       "sampler1DShadow",      "ARB", kGrad,              HasGrad,   kArbGrad},
    {"shadow2D",       "sampler2DShadow",      "ARB", kGrad,              HasGrad,   kArbGrad},
    {"shadow2DRect",   "sampler2DRectShadow",  "ARB", kGrad,              HasGrad,   kArbGrad},
    {"texture2D",      "sampler2D",            "EXT", kLegacy | HasGrad,  kExplicit, kExtLod},
    {"textureCube",    "samplerCube",          "EXT", kLegacy | HasGrad,  kExplicit, kExtLod},
    {"shadow2D",       "sampler2DShadow",      "EXT", kProjected,         0,         kExtShadow},
};
// clang-format on

// Says which languages have this lookup for this shape. The function's name and the sampler's type
// have their own conditions too.
std::optional<Availability> gateFor(ir::ImageShape shape, unsigned flags) {
  const bool isCube = shape.dim == Dim::Cube;
  if (shape.multisample || shape.dim == Dim::Buffer ||
      (flags & kProjected && (isCube || shape.arrayed)) || (flags & HasOffset && isCube) ||
      (flags & (HasLod | HasBias) && !shape.hasLevels()) || (flags & HasBias && flags & kExplicit))
    return std::nullopt;

  // Early hardware had no room for both a depth reference and a level beside three coordinates.
  const bool isCrowded = shape.shadow && shape.sampleCoordinates() >= 3;
  Availability gate;
  if (isCrowded && flags & HasGrad && isCube && shape.arrayed)
    return std::nullopt;
  if (isCrowded && (flags & HasLod || (flags & HasBias && shape.arrayed)))
    gate = since(0, 0, {EXT_texture_shadow_lod});
  else if (isCrowded && flags == HasOffset)
    gate = since(130, 0, {EXT_texture_shadow_lod});
  return flags & HasBias ? gate.in(Stage::Fragment) : gate;
}

// Splits the argument P, which holds the coordinates, then perhaps the depth reference, and last
// the divisor.
ir::Value *buildLookup(Body &b, unsigned flags) {
  const ir::Type *sampler = b[0].type();
  const ir::ImageShape shape = sampler->shape();
  const unsigned coordinates = shape.sampleCoordinates(), size = b[1].type()->count();
  const auto project = [&](ir::Expr part) {
    return flags & kProjected ? part / b[1][size - 1] : part;
  };

  ir::Values operands = {b[0], project(firstComponents(b[1], coordinates))};
  if (shape.shadow && coordinates < 4)
    operands.push_back(project(b[1][std::max(coordinates, 2U)]));
  llvm::append_range(operands, llvm::drop_begin(b.arguments(), 2));
  if (flags & HasBias && flags & HasOffset) // GLSL has the bias last
    std::swap(operands.end()[-1], operands.end()[-2]);

  const ir::Type *texel = b.types().vector(sampler->scalar(), shape.shadow ? 1 : 4);
  ir::Value *result = b.intrinsic({ir::Op::TextureSample, flags & ~kProjected}, texel, operands);
  if (texel == b.resultType())
    return result;
  return b.vector({result, result, result, b.module.f32(1)}); // a legacy depth mode: luminance
}

llvm::SmallVector<BuiltinParam, 6> lookupParams(ir::Types &types, const ir::Type *sampler,
                                                unsigned flags, unsigned size) {
  const ir::ImageShape shape = sampler->shape();
  const ir::Type *direction = types.vector(ir::Scalar::Float, directionComponents(shape));
  llvm::SmallVector<BuiltinParam, 6> params = {
      {"sampler", sampler}, {"P", types.vector(ir::Scalar::Float, std::min(size, 4U))}};
  if (size > 4)
    params.push_back({"compare", types.f32()});
  if (flags & HasLod)
    params.push_back({"lod", types.f32()});
  if (flags & HasGrad)
    params.append({{"dPdx", direction}, {"dPdy", direction}});
  if (flags & HasOffset)
    params.push_back(texelOffsetParam(types, shape));
  if (flags & HasBias)
    params.push_back({"bias", types.f32()});
  return params;
}

// How many numbers P and `compare` may hold together.
llvm::SmallVector<unsigned, 2> coordinateSizes(ir::ImageShape shape, unsigned flags) {
  const unsigned plain = shape.sampleCoordinates();
  const unsigned size = shape.shadow ? std::max(plain, 2U) + 1 : plain;
  if (!(flags & kProjected))
    return {size};
  if (size == 3)
    return {4};
  return {size + 1, 4};
}

void declareLookup(OverloadSet &set, const Spelling &spelling, const ir::Type *sampler,
                   unsigned flags) {
  const ir::ImageShape shape = sampler->shape();
  const std::optional<Availability> gate = gateFor(shape, flags);
  if (!gate)
    return;
  const bool isLegacy = !spelling.sampler.empty() && spelling.vendor != "EXT";
  const ir::Type *result = set.types.vector(sampler->scalar(), shape.shadow && !isLegacy ? 1 : 4);
  for (unsigned size : coordinateSizes(shape, flags)) {
    Overload &overload = set.add(result, lookupParams(set.types, sampler, flags, size),
                                 spelling.gate, [flags](Body &b) { return buildLookup(b, flags); });
    overload.gates.push_back(*gate);
    // In early versions, only a vertex shader could choose the level.
    if (isLegacy && flags & HasLod && set.stage != Stage::Vertex)
      overload.gates.push_back(since(130, 0, {ARB_shader_texture_lod}));
  }
}

bool hasVariant(const Spelling &spelling, const Variant &variant) {
  return !(variant.flags & ~spelling.variants) &&
         (!spelling.needsOneOf || variant.flags & spelling.needsOneOf);
}

void declareSpelling(OverloadSet &set, const Spelling &spelling, unsigned flags) {
  llvm::SmallVector<const ir::Type *, 40> samplers;
  if (spelling.sampler.empty())
    samplers = samplerTypes(set.types, ir::Type::Sampler);
  else
    samplers.push_back(set.types.named(spelling.sampler));
  for (const ir::Type *sampler : samplers) {
    declareLookup(set, spelling, sampler, flags);
    declareLookup(set, spelling, sampler, flags | HasBias);
  }
}

void declare(OverloadSet &set) {
  for (const Spelling &spelling : kSpellings) {
    llvm::StringRef suffix = set.name;
    if (!suffix.consume_front(spelling.stem) || !suffix.consume_back(spelling.vendor))
      continue;
    for (const Variant &variant : kVariants)
      if (variant.suffix == std::string_view(suffix) && hasVariant(spelling, variant))
        declareSpelling(set, spelling, variant.flags);
  }
}

void listNames(std::vector<std::string> &names) {
  for (const Spelling &spelling : kSpellings)
    for (const Variant &variant : kVariants)
      if (hasVariant(spelling, variant))
        names.push_back(std::string(spelling.stem).append(variant.suffix).append(spelling.vendor));
}

} // namespace
} // namespace sampling

constinit const Family kSamplingFamily = {sampling::declare, sampling::listNames};

} // namespace glslcl::glsl
