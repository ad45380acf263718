#include "glsl/parse/keywords.h"

#include <algorithm>

namespace glslcl::glsl {
namespace {

using enum Extension;

constexpr Availability kNowhere = since(0), kEverywhere = since(110, 100);
constexpr Availability kMemoryWords =
    since(420, 310, {ARB_shader_image_load_store, ARB_shader_storage_buffer_object});
constexpr Availability kLayoutWord =
    since(140, 300,
          {AMD_conservative_depth, ARB_conservative_depth, ARB_compute_shader, ARB_enhanced_layouts,
           ARB_explicit_attrib_location, ARB_explicit_uniform_location,
           ARB_fragment_coord_conventions, ARB_separate_shader_objects, ARB_shader_atomic_counters,
           ARB_shader_image_load_store, ARB_shader_storage_buffer_object,
           ARB_shading_language_420pack, ARB_uniform_buffer_object, EXT_separate_shader_objects});

// Memory that is coherent in any scope is treated as coherent in all.
constexpr Keyword scoped(std::string_view text) {
  return {text, Word::Coherent, since(0, 0, {KHR_memory_scope_semantics})};
}

constexpr Keyword reserved(std::string_view text, Availability where = kEverywhere) {
  return {text, Word::Reserved, kNowhere, where};
}

constexpr Keyword subpass(std::string_view text) {
  return {text, Word::SubpassInput, kEverywhere.vulkanOnly().in(Stage::Fragment)};
}

// Sorted.
constexpr Keyword kKeywords[] = {
    reserved("active", since(130, 300)),
    reserved("asm"),
    {"attribute", Word::Attribute, kEverywhere.until(420, 300), kEverywhere},
    {"break", Word::Break},
    {"buffer", Word::Buffer, since(430, 310, {ARB_shader_storage_buffer_object})},
    {"case", Word::Case, since(130, 300)},
    reserved("cast"),
    {"centroid", Word::Centroid, since(120, 300)},
    reserved("class"),
    {"coherent", Word::Coherent, kMemoryWords, since(420, 300)},
    reserved("common", since(130, 300)),
    {"const", Word::Const},
    {"continue", Word::Continue},
    {"default", Word::Default, since(130, 300), kEverywhere},
    {"demote", Word::Demote, since(0, 0, {EXT_demote_to_helper_invocation})},
    scoped("devicecoherent"),
    {"discard", Word::Discard},
    {"do", Word::Do},
    {"else", Word::Else},
    reserved("enum"),
    reserved("extern"),
    reserved("external"),
    {"false", Word::False},
    reserved("filter", since(130, 300)),
    reserved("fixed"),
    {"flat", Word::Flat, since(130, 300), since(130, 100)},
    {"for", Word::For},
    reserved("fvec2"),
    reserved("fvec3"),
    reserved("fvec4"),
    reserved("goto"),
    reserved("half"),
    {"highp", Word::Highp, since(130, 100), since(120)},
    reserved("hvec2"),
    reserved("hvec3"),
    reserved("hvec4"),
    {"if", Word::If},
    reserved("image1DArrayShadow", since(130, 300)),
    reserved("image1DShadow", since(130, 300)),
    reserved("image2DArrayShadow", since(130, 300)),
    reserved("image2DShadow", since(130, 300)),
    {"in", Word::In},
    reserved("inline"),
    {"inout", Word::InOut},
    reserved("input"),
    reserved("interface"),
    {"invariant", Word::Invariant, since(120, 100)},
    subpass("isubpassInput"),
    subpass("isubpassInputMS"),
    {"layout", Word::Layout, kLayoutWord},
    reserved("long"),
    {"lowp", Word::Lowp, since(130, 100), since(120)},
    {"mediump", Word::Mediump, since(130, 100), since(120)},
    reserved("namespace"),
    reserved("noinline"),
    scoped("nonprivate"),
    {"nonuniformEXT", Word::NonUniform, since(0, 0, {EXT_nonuniform_qualifier})},
    {"noperspective", Word::NoPerspective, since(130, 0, {NV_shader_noperspective_interpolation}),
     since(130, 300)},
    {"out", Word::Out},
    reserved("output"),
    reserved("packed", kEverywhere.until(140, 300)),
    reserved("partition", since(130, 300)),
    {"patch", Word::Patch, kTessellationShaders, since(400, 300)},
    {"precise", Word::Precise, since(400, 320, {ARB_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5}),
     since(400, 310)},
    {"precision", Word::Precision, since(130, 100), since(120)},
    reserved("public"),
    scoped("queuefamilycoherent"),
    {"readonly", Word::ReadOnly, kMemoryWords, since(420, 300)},
    reserved("resource", since(420, 300)),
    {"restrict", Word::Restrict, kMemoryWords, since(420, 300)},
    {"return", Word::Return},
    reserved("row_major", since(130).until(430)),
    {"sample", Word::Sample,
     since(400, 320, {ARB_gpu_shader5, OES_shader_multisample_interpolation}), since(400, 300)},
    reserved("sampler3DRect"),
    {"samplerExternalOES", Word::ExternalSampler,
     since(0, 0, {OES_EGL_image_external, OES_EGL_image_external_essl3})},
    {"shared", Word::Shared, since(430, 310, {ARB_compute_shader})},
    reserved("short"),
    reserved("sizeof"),
    {"smooth", Word::Smooth, since(130, 300)},
    reserved("static"),
    {"struct", Word::Struct},
    scoped("subgroupcoherent"),
    subpass("subpassInput"),
    subpass("subpassInputMS"),
    {"subroutine", Word::Subroutine, since(400, 0, {ARB_shader_subroutine}).openGlOnly(),
     since(400, 300)},
    reserved("superp", since(130, 100)),
    {"switch", Word::Switch, since(130, 300), kEverywhere},
    reserved("template"),
    {"terminateInvocation", Word::Discard, since(0, 0, {EXT_terminate_invocation})},
    reserved("this"),
    {"true", Word::True},
    reserved("typedef"),
    {"uniform", Word::Uniform},
    reserved("union"),
    reserved("unsigned"),
    reserved("using"),
    subpass("usubpassInput"),
    subpass("usubpassInputMS"),
    {"varying", Word::Varying, kEverywhere.until(420, 300), kEverywhere},
    {"volatile", Word::Volatile, kMemoryWords, kEverywhere},
    {"while", Word::While},
    scoped("workgroupcoherent"),
    {"writeonly", Word::WriteOnly, kMemoryWords, since(420, 300)},
};
static_assert(std::is_sorted(std::begin(kKeywords), std::end(kKeywords),
                             [](const Keyword &a, const Keyword &b) { return a.text < b.text; }));

// GL_EXT_shader_explicit_arithmetic_types has second names for the usual types.
struct ExplicitName {
  std::string_view start, usual;
};
constexpr ExplicitName kExplicitNames[] = {
    {"int32_t", "int"}, {"uint32_t", "uint"}, {"float32_t", "float"}, {"float64_t", "double"},
    {"i32vec", "ivec"}, {"u32vec", "uvec"},   {"f32vec", "vec"},      {"f64vec", "dvec"},
    {"f32mat", "mat"},  {"f64mat", "dmat"}};

const ExplicitName *explicitNameOf(std::string_view text) {
  for (const ExplicitName &row : kExplicitNames)
    if (row.start.ends_with("_t") ? text == row.start : text.starts_with(row.start))
      return &row;
  return nullptr;
}

// Many type names were reserved words before they became types.
Availability reservationOf(const ir::Type &type) {
  if (type.isBasic())
    return type.scalar() == ir::Scalar::Double ? kEverywhere : kNowhere;
  if (type.is(ir::Type::Image))
    return ir::isSized(type.scalar()) ? kNowhere : since(130, 300);
  if (type.is(ir::Type::AtomicCounter))
    return since(420, 300);
  if (!type.is(ir::Type::Sampler))
    return kNowhere;

  const ir::ImageShape &shape = type.shape();
  const bool isFloat = type.scalar() == ir::Scalar::Float;
  if (shape.multisample)
    return since(150, 300);
  if (shape.dim == ir::Dim::Cube)
    return shape.arrayed ? since(400, 310) : kNowhere;
  if (shape.dim == ir::Dim::Buffer)
    return since(isFloat ? 130 : 140, 300);
  if (isFloat && !shape.arrayed)
    return kEverywhere;
  return since(shape.dim == ir::Dim::Rect ? 140 : 130, 300);
}

} // namespace

llvm::StringRef spelling(Word word) {
  return llvm::find_if(kKeywords, [&](const Keyword &each) { return each.word == word; })->text;
}

void classify(Name &name, ir::Types &types) {
  name.isClassified = true;
  const std::string_view text = name.text;
  const Keyword *found =
      llvm::partition_point(kKeywords, [&](const Keyword &each) { return each.text < text; });
  if (found != std::end(kKeywords) && found->text == text) {
    name.keyword = found;
    if (found->word == Word::ExternalSampler)
      name.type = types.opaque(ir::Type::Sampler);
    if (found->word == Word::SubpassInput) // a texture that is only read at the fragment's pixel
      name.type = types.named(std::string(text.substr(0, text.find("subpass"))) + "texture2D" +
                              (text.ends_with("MS") ? "MS" : ""));
    return;
  }
  // The IR also has vectors that GLSL lacks.
  const ir::Type *type = types.named(name.text);
  if (const ExplicitName *alias = type ? nullptr : explicitNameOf(name.text))
    type = types.named(std::string(alias->usual).append(text.substr(alias->start.size())));
  if (type && !type->is(ir::Type::Error) && (!type->isBasic() || type->count() <= 4))
    name.type = type;
}

std::optional<Availability> availabilityOf(const Name &name) {
  if (name.keyword)
    return name.keyword->availability;
  if (!name.type)
    return std::nullopt;
  if (explicitNameOf(name.text))
    return explicitArithmeticOf(name.type->scalar());
  if (name.type->is(ir::Type::Matrix) && name.type->scalar() == ir::Scalar::Float &&
      name.text.contains('x'))
    return since(120, 300); // even mat2x2, which is mat2
  if (name.type->is(ir::Type::Sampler) && name.type->shape().dim == ir::Dim::Rect &&
      name.type->scalar() == ir::Scalar::Float)
    return since(140, 0, {ARB_texture_rectangle}); // which is on until the shader disables it
  return name.type->is(ir::Type::Void) ? Availability{} : availabilityOf(*name.type);
}

bool isReserved(const Name &name, const Language &language) {
  if (name.keyword)
    return language.has(name.keyword->reservation);
  return name.type && !explicitNameOf(name.text) && language.has(reservationOf(*name.type));
}

} // namespace glslcl::glsl
