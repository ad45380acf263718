// The tables of versions, extensions and types, and the messages about features that a shader
// lacks.
#include "glsl/builtins/language.h"

#include <llvm/ADT/StringExtras.h>

namespace glslcl::glsl {
namespace {

using enum Extension;

constexpr ExtensionInfo kExtensions[] = {
#define EXTENSION(NAME, ...) {NAME, "GL_" #NAME, __VA_ARGS__},
#include "glsl/builtins/extensions.def"
};
static_assert(std::size(kExtensions) <= 8 * sizeof(ExtensionSet));

constexpr unsigned kDesktopVersions[] = {110, 120, 130, 140, 150, 330, 400,
                                         410, 420, 430, 440, 450, 460};
constexpr unsigned kEsVersions[] = {100, 300, 310, 320};

std::string versionName(unsigned version, bool es) {
  std::string digits = std::to_string(version);
  return (es ? "GLSL ES " : "GLSL ") + digits.insert(1, ".");
}

// The version that took the feature away from this language, or 0.
unsigned removedIn(const Language &language, const Availability &feature) {
  if (language.isCompatibility() || !language.atLeast(feature.coreUntil, feature.esUntil))
    return 0;
  return language.isEs() ? feature.esUntil : feature.coreUntil;
}

Availability samplerAvailability(ir::ImageShape shape, bool integer) {
  if (shape.multisample && shape.arrayed)
    return since(150, 320, {ARB_texture_multisample, OES_texture_storage_multisample_2d_array});
  if (shape.multisample)
    return since(150, 310, {ARB_texture_multisample});
  switch (shape.dim) {
  case ir::Dim::Buffer:
    return since(140, 320, {EXT_texture_buffer, OES_texture_buffer});
  case ir::Dim::Rect: // drivers offer GL_ARB_texture_rectangle without a directive
    return since(integer ? 140 : 110);
  case ir::Dim::Cube:
    if (shape.arrayed)
      return since(
          400, 320,
          {ARB_texture_cube_map_array, EXT_texture_cube_map_array, OES_texture_cube_map_array});
    return integer || shape.shadow ? since(130, 300) : Availability{};
  case ir::Dim::D3:
    return integer ? since(130, 300) : since(110, 300, {OES_texture_3D});
  default:
    break;
  }
  const uint16_t es = shape.dim == ir::Dim::D2 ? 300 : 0;
  if (integer)
    return since(130, es);
  if (shape.arrayed)
    return since(130, es, {EXT_texture_array});
  if (es == 0)
    return since(110);
  return shape.shadow ? since(110, es, {EXT_shadow_samplers}) : Availability{};
}

Availability imageAvailability(ir::ImageShape shape) {
  constexpr Extension kImages = ARB_shader_image_load_store;
  if (shape.multisample || shape.dim == ir::Dim::D1 || shape.dim == ir::Dim::Rect)
    return since(420, 0, {kImages});
  if (shape.dim == ir::Dim::Buffer)
    return since(420, 320, {kImages, EXT_texture_buffer, OES_texture_buffer});
  if (shape.dim == ir::Dim::Cube && shape.arrayed)
    return since(420, 320, {kImages, EXT_texture_cube_map_array, OES_texture_cube_map_array});
  return since(420, 310, {kImages});
}

constexpr Availability sizedArithmetic(ir::Scalar scalar) {
  constexpr Extension kAll = EXT_shader_explicit_arithmetic_types;
  const bool isReal = ir::kindOf(scalar) == ir::NumberKind::Real;
  switch (ir::bytesOf(scalar)) {
  case 1:
    return since(
        0, 0,
        {kAll, EXT_shader_explicit_arithmetic_types_int8, EXT_shader_subgroup_extended_types_int8});
  case 2:
    return isReal ? since(0, 0,
                          {kAll, EXT_shader_explicit_arithmetic_types_float16,
                           AMD_gpu_shader_half_float, EXT_shader_subgroup_extended_types_float16})
                  : since(0, 0,
                          {kAll, EXT_shader_explicit_arithmetic_types_int16, AMD_gpu_shader_int16,
                           EXT_shader_subgroup_extended_types_int16});
  case 4:
    return since(0, 0,
                 {kAll, isReal ? EXT_shader_explicit_arithmetic_types_float32
                               : EXT_shader_explicit_arithmetic_types_int32});
  default:
    return isReal ? since(0, 0, {kAll, EXT_shader_explicit_arithmetic_types_float64})
                  : since(0, 0,
                          {kAll, EXT_shader_explicit_arithmetic_types_int64, ARB_gpu_shader_int64,
                           AMD_gpu_shader_int64, EXT_shader_subgroup_extended_types_int64});
  }
}

constexpr Availability sizedStorage(ir::Scalar scalar) {
  Availability result = sizedArithmetic(scalar);
  if (ir::bytesOf(scalar) < 4)
    result.extensions.set(ir::bytesOf(scalar) == 1 ? EXT_shader_8bit_storage
                                                   : EXT_shader_16bit_storage);
  return result;
}

} // namespace

Availability explicitArithmeticOf(ir::Scalar scalar) { return sizedArithmetic(scalar); }

Availability anySizedType() {
  static constexpr Availability kAny = [] {
    Availability result = since(0, 0, {EXT_shader_image_int64});
    for (const ir::ScalarInfo &row : ir::kScalars)
      for (const ExtensionInfo &extension : kExtensions)
        if (ir::isSized(row.id) && sizedStorage(row.id).extensions.contains(extension.id))
          result.extensions.set(extension.id);
    return result;
  }();
  return kAny;
}

std::string_view stageName(Stage stage) {
  constexpr std::string_view kNames[] = {
      "vertex",  "fragment", "compute", "tessellation control", "tessellation evaluation",
      "geometry"};
  return kNames[static_cast<unsigned>(stage)];
}

llvm::ArrayRef<ExtensionInfo> extensions() { return kExtensions; }

const ExtensionInfo *findExtension(std::string_view name) {
  const auto *found = llvm::find_if(kExtensions, [&](auto &row) { return row.name == name; });
  return found == std::end(kExtensions) ? nullptr : found;
}

bool Language::has(const Availability &feature) const {
  return (atLeast(feature.desktop, feature.es) || enabled.intersects(feature.extensions)) &&
         feature.isIn(stage) && (vulkan ? feature.inVulkan : feature.inOpenGl) &&
         removedIn(*this, feature) == 0;
}

bool Language::isKnownVersion() const {
  return isEs() ? llvm::is_contained(kEsVersions, version)
                : llvm::is_contained(kDesktopVersions, version);
}

bool Language::supports(const ExtensionInfo &extension) const {
  return atLeast(extension.firstDesktop, extension.firstEs) &&
         (!isEs() || version <= extension.lastEs);
}

std::string Language::name() const { return versionName(version, isEs()); }

std::string Language::whyNot(const Availability &feature) const {
  if (!feature.isIn(stage))
    return "is not available in a " + std::string(stageName(stage)) + " shader";
  if (!(vulkan ? feature.inVulkan : feature.inOpenGl))
    return vulkan ? "is not available in Vulkan's GLSL" : "needs --target-env=vulkan";

  std::vector<std::string> ways;
  if (const unsigned first = isEs() ? feature.es : feature.desktop)
    ways.push_back(versionName(first, isEs()));
  if (const unsigned removed = removedIn(*this, feature); removed && !ways.empty())
    return "was removed in " + versionName(removed, isEs()) +
           (isEs() ? "" : ", except from the compatibility profile");
  for (const ExtensionInfo &extension : kExtensions)
    if (feature.extensions.contains(extension.id) && supports(extension) && !has(extension.id))
      ways.emplace_back(extension.name);
  return ways.empty() ? "is not available in " + name() : "needs " + llvm::join(ways, " or ");
}

Availability availabilityOf(const ir::Type &type) {
  switch (type.kind()) {
  case ir::Type::Image:
    return ir::isSized(type.scalar()) ? since(0, 0, {EXT_shader_image_int64})
                                      : imageAvailability(type.shape());
  case ir::Type::Sampler:
    return samplerAvailability(type.shape(), type.scalar() != ir::Scalar::Float);
  case ir::Type::Texture:
    return samplerAvailability(type.shape(), type.scalar() != ir::Scalar::Float).vulkanOnly();
  case ir::Type::SamplerState:
    return Availability{}.vulkanOnly();
  case ir::Type::AtomicCounter:
    return since(420, 310, {ARB_shader_atomic_counters}).openGlOnly();
  default:
    break;
  }
  if (!type.isBasic())
    return {};
  if (type.scalar() == ir::Scalar::Double)
    return since(400, 0,
                 {ARB_gpu_shader_fp64, EXT_shader_explicit_arithmetic_types,
                  EXT_shader_explicit_arithmetic_types_float64});
  if (ir::isSized(type.scalar()))
    return sizedStorage(type.scalar());
  if (type.scalar() == ir::Scalar::Uint)
    return since(130, 300);
  return type.count() != type.rows() ? since(120, 300) : Availability{};
}

} // namespace glslcl::glsl
