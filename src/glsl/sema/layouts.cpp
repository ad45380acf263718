// Layout qualifiers (section 4.4), and the declarations that consist of nothing else.
#include "glsl/sema/sema.h"
#include "glsl/source/typos.h"

#include <cmath>

namespace glslcl::glsl {
namespace {

using enum Extension;

// A qualifier has several rows if it became legal on different kinds of declaration in different
// versions.
struct LayoutRow {
  llvm::StringLiteral name;
  Layout id;
  Sites sites;
  Availability availability;
  int value = 0; // the value of a qualifier that is written without one
};

constexpr Sites kBlockLayouts = kMemoryBlocks | AtUniformDefaults | AtBufferDefaults;
constexpr Sites kCaptured = AtVaryingOutput | AtOutputBlock | AtOutputMember;
constexpr Availability kAttribLocation =
    since(330, 300, {ARB_explicit_attrib_location, EXT_separate_shader_objects});
constexpr Availability kVaryingLocation =
    since(410, 310, {ARB_separate_shader_objects, EXT_separate_shader_objects});
constexpr Availability kMemberLocation =
    since(440, 320, {ARB_enhanced_layouts, EXT_shader_io_blocks, OES_shader_io_blocks});
constexpr Availability kUniformLocation = since(430, 310, {ARB_explicit_uniform_location});
constexpr Availability kEnhanced = since(440, 0, {ARB_enhanced_layouts});
constexpr Availability kBinding = since(
    420, 310,
    {ARB_shading_language_420pack, ARB_shader_atomic_counters, ARB_shader_storage_buffer_object});
constexpr Availability kCounterLayout = since(420, 310, {ARB_shader_atomic_counters});
constexpr Availability kBlockLayout =
    since(140, 300, {ARB_uniform_buffer_object, ARB_shader_storage_buffer_object});
constexpr Availability kStd430 = since(430, 310, {ARB_shader_storage_buffer_object});
constexpr Availability kImageLayout = since(420, 310, {ARB_shader_image_load_store});
constexpr Availability kLocalSize = since(430, 310, {ARB_compute_shader}).in(Stage::Compute);
constexpr Availability kConventions = since(150, 0, {ARB_fragment_coord_conventions});
constexpr Availability kDepthLayout =
    since(420, 0, {AMD_conservative_depth, ARB_conservative_depth, EXT_conservative_depth});
constexpr Availability kVulkan = Availability{}.vulkanOnly();
constexpr Availability kCapture =
    kEnhanced.in(Stage::Vertex, Stage::TessControl, Stage::TessEvaluation, Stage::Geometry);
constexpr Availability kInGeometry = kGeometryShaders.in(Stage::Geometry);
constexpr Availability kInEvaluation = Availability{}.in(Stage::TessEvaluation);
constexpr Availability kInBoth = since(150, 310).in(Stage::Geometry, Stage::TessEvaluation);
constexpr Availability kInvocations = since(400, 310, {ARB_gpu_shader5}).in(Stage::Geometry);
constexpr Availability kStream = since(400, 0, {ARB_gpu_shader5}).in(Stage::Geometry);
constexpr Availability kScalarLayout = since(0, 0, {EXT_scalar_block_layout});
constexpr int kColumnMajor = static_cast<int>(ir::MatrixOrder::ColumnMajor);
constexpr int kRowMajor = static_cast<int>(ir::MatrixOrder::RowMajor);

// clang-format off
constexpr LayoutRow kLayoutRows[] = {
    {"location",        Layout::Location,     AtVertexInput | AtFragmentOutput,    kAttribLocation},
    {"location",        Layout::Location,     kVaryings | kVaryingBlocks,          kVaryingLocation},
    {"location",        Layout::Location,     kVaryingMembers,                     kMemberLocation},
    {"location",        Layout::Location,     AtUniform | AtSubroutineUniform,     kUniformLocation},
    {"component",       Layout::Component,    kInputsAndOutputs | kVaryingMembers, kEnhanced},
    {"index",           Layout::Index,        AtFragmentOutput,                    since(330, 0, {ARB_explicit_attrib_location})},
    {"index",           Layout::Index,        AtFunction,                          kUniformLocation},
    {"binding",         Layout::Binding,      AtUniform | kMemoryBlocks,           kBinding},
    {"set",             Layout::Set,          AtUniform | kMemoryBlocks,           kVulkan},
    {"offset",          Layout::Offset,       AtUniform,                           kCounterLayout},
    {"offset",          Layout::Offset,       kMemoryMembers,                      since(440, 310, {ARB_enhanced_layouts})},
    {"align",           Layout::Align,        kMemoryBlocks | kMemoryMembers,      kEnhanced},
    {"constant_id",     Layout::ConstantId,   AtGlobal,                            kVulkan},
    {"push_constant",   Layout::PushConstant, AtUniformBlock,                      kVulkan},
    {"xfb_buffer",      Layout::XfbBuffer,    kCaptured | AtOutputDefaults,        kCapture},
    {"xfb_stride",      Layout::XfbStride,    kCaptured | AtOutputDefaults,        kCapture},
    {"xfb_offset",      Layout::XfbOffset,    kCaptured,                           kEnhanced},
    {"local_size_x",    Layout::LocalSizeX,   AtInputDefaults,                     kLocalSize},
    {"local_size_y",    Layout::LocalSizeY,   AtInputDefaults,                     kLocalSize},
    {"local_size_z",    Layout::LocalSizeZ,   AtInputDefaults,                     kLocalSize},
    {"local_size_x_id", Layout::LocalSizeXId, AtInputDefaults,                     kLocalSize.vulkanOnly()},
    {"local_size_y_id", Layout::LocalSizeYId, AtInputDefaults,                     kLocalSize.vulkanOnly()},
    {"local_size_z_id", Layout::LocalSizeZId, AtInputDefaults,                     kLocalSize.vulkanOnly()},
    {"shared",          Layout::Packing,      kBlockLayouts,                  kBlockLayout.openGlOnly(), PackingShared},
    {"packed",          Layout::Packing,      kBlockLayouts,                  kBlockLayout.openGlOnly(), PackingPacked},
    {"std140",          Layout::Packing,      kBlockLayouts,                  kBlockLayout, PackingStd140},
    {"std430",          Layout::Packing,      kBlockLayouts & ~AtUniformDefaults, kStd430,  PackingStd430},
    {"std430",          Layout::Packing,      AtUniformDefaults,              kScalarLayout, PackingStd430},
    {"scalar",          Layout::Packing,      kBlockLayouts,                  kScalarLayout, PackingScalar},
    {"column_major",    Layout::Order,        kBlockLayouts | kMemoryMembers, kBlockLayout, kColumnMajor},
    {"row_major",       Layout::Order,        kBlockLayouts | kMemoryMembers, kBlockLayout, kRowMajor},
    {"depth_any",       Layout::Depth,        AtFragDepth,                    kDepthLayout, 0},
    {"depth_greater",   Layout::Depth,        AtFragDepth,                    kDepthLayout, 1},
    {"depth_less",      Layout::Depth,        AtFragDepth,                    kDepthLayout, 2},
    {"depth_unchanged", Layout::Depth,        AtFragDepth,                    kDepthLayout, 3},
    {"early_fragment_tests", Layout::EarlyFragmentTests, AtInputDefaults, kImageLayout.in(Stage::Fragment)},
    {"origin_upper_left",    Layout::OriginUpperLeft,    AtFragCoord,     kConventions},
    {"pixel_center_integer", Layout::PixelCenterInteger, AtFragCoord,     kConventions},
    {"input_attachment_index", Layout::InputAttachmentIndex, AtUniform,   kVulkan.in(Stage::Fragment)},
    {"stream",                  Layout::Stream,      kCaptured | AtOutputDefaults,       kStream},
    {"max_vertices",            Layout::MaxVertices, AtOutputDefaults,                   kInGeometry},
    {"invocations",             Layout::Invocations, AtInputDefaults,                    kInvocations},
    {"vertices",                Layout::Vertices,    AtOutputDefaults,                   Availability{}.in(Stage::TessControl)},
    {"points",                  Layout::Primitive,   AtInputDefaults | AtOutputDefaults, kInGeometry, int(ir::Primitive::Points)},
    {"lines",                   Layout::Primitive,   AtInputDefaults,  kInGeometry,   int(ir::Primitive::Lines)},
    {"lines_adjacency",         Layout::Primitive,   AtInputDefaults,  kInGeometry,   int(ir::Primitive::LinesAdjacency)},
    {"triangles",               Layout::Primitive,   AtInputDefaults,  kInBoth,       int(ir::Primitive::Triangles)},
    {"triangles_adjacency",     Layout::Primitive,   AtInputDefaults,  kInGeometry,   int(ir::Primitive::TrianglesAdjacency)},
    {"quads",                   Layout::Primitive,   AtInputDefaults,  kInEvaluation, int(ir::Primitive::Quads)},
    {"isolines",                Layout::Primitive,   AtInputDefaults,  kInEvaluation, int(ir::Primitive::Isolines)},
    {"line_strip",              Layout::Primitive,   AtOutputDefaults, kInGeometry,   int(ir::Primitive::LineStrip)},
    {"triangle_strip",          Layout::Primitive,   AtOutputDefaults, kInGeometry,   int(ir::Primitive::TriangleStrip)},
    {"equal_spacing",           Layout::Spacing,     AtInputDefaults,  kInEvaluation, 0},
    {"fractional_even_spacing", Layout::Spacing,     AtInputDefaults,  kInEvaluation, 1},
    {"fractional_odd_spacing",  Layout::Spacing,     AtInputDefaults,  kInEvaluation, 2},
    {"cw",                      Layout::Winding,     AtInputDefaults,  kInEvaluation, 0},
    {"ccw",                     Layout::Winding,     AtInputDefaults,  kInEvaluation, 1},
    {"point_mode",              Layout::PointMode,   AtInputDefaults,  kInEvaluation, 1},
};
// clang-format on
constexpr LayoutRow kFormatRow = {"", Layout::Format, AtUniform | AtField, kImageLayout};

// Only GLSL ES minds the case of these names.
std::string layoutName(const Language &language, const ast::Declarator &item) {
  return language.isEs() ? item.name->text.str() : item.name->text.lower();
}

const LayoutRow *findLayoutRow(llvm::StringRef name, Sites sites = ~Sites{0}) {
  for (const LayoutRow &row : kLayoutRows)
    if (row.name == name && (row.sites & sites))
      return &row;
  return ir::findFormat(name) && (kFormatRow.sites & sites) ? &kFormatRow : nullptr;
}

std::string suggestLayout(llvm::StringRef name) {
  Speller speller(name);
  for (const LayoutRow &row : kLayoutRows)
    speller.consider(row.name);
  for (const ir::Format &format : ir::formats())
    speller.consider(format.name);
  return speller.suggestion();
}

Layout onAxis(Layout first, unsigned axis) {
  return static_cast<Layout>(static_cast<unsigned>(first) + axis);
}

} // namespace

const ir::Format *Qualifiers::format() const {
  return has(Layout::Format) ? &ir::formats()[(*this)[Layout::Format]] : nullptr;
}

ir::Decorations Qualifiers::decorations() const {
  const Qualifiers &self = *this;
  return {self[Layout::Location],
          self[Layout::Component],
          self[Layout::Index],
          self[Layout::Binding],
          self[Layout::Set],
          self[Layout::Offset],
          self[Layout::Align],
          format(),
          memory,
          interpolation,
          static_cast<ir::MatrixOrder>(std::max(self[Layout::Order], 0)),
          self[Layout::Stream],
          has(Word::Patch)};
}

std::optional<int> Sema::layoutValue(const ast::Declarator &item) {
  const ast::Expr &expr = *item.initializer;
  const std::optional<int64_t> value = constantInteger(expr, "the value of a layout qualifier");
  if (!value)
    return std::nullopt;
  if (*value < 0)
    diags_.report(Diag::NegativeLayout, expr.range, item.name->text, *value);
  else if (*value > INT32_MAX)
    diags_.report(Diag::OutOfRange, expr.range, item.name->text, *value, 0, INT32_MAX);
  else if (expr.kind == ast::Expr::Literal || language_.vulkan ||
           require(kEnhanced, expr.range, "an expression in a layout qualifier"))
    return static_cast<int>(*value);
  return std::nullopt;
}

void Sema::readLayout(const ast::Qualifier &layout, Qualifiers &qualifiers) {
  for (const ast::Declarator &item : layout.items) {
    const std::string name = layoutName(language_, item);
    const LayoutRow *row = findLayoutRow(name);
    if (!row) {
      diags_.report(Diag::UnknownLayout, item.range, item.name->text, suggestLayout(name));
      qualifiers.hasUnknownLayout = true;
      continue;
    }
    const bool takesValue = row->id < Layout::Packing;
    if (takesValue != (item.initializer != nullptr)) {
      diags_.report(takesValue ? Diag::LayoutNeedsValue : Diag::LayoutTakesNoValue, item.range,
                    name);
      continue;
    }
    const bool mayRepeat = row->id == Layout::Packing || row->id == Layout::Order ||
                           row->id == Layout::Binding || row->id == Layout::Offset;
    if (qualifiers.has(row->id) && !mayRepeat)
      require(since(420, 310, {ARB_enhanced_layouts, ARB_shading_language_420pack}), item.range,
              "overriding an earlier layout qualifier");

    // A bad value is replaced by one that is valid everywhere, so that no later check complains
    // that the qualifier is missing.
    const int fallback = row->id == Layout::Offset                                   ? -1
                         : row->id == Layout::Align || row->id >= Layout::LocalSizeX ? 1
                                                                                     : 0;
    const int value = takesValue           ? layoutValue(item).value_or(fallback)
                      : row == &kFormatRow ? static_cast<int>(ir::findFormat(name)->code())
                                           : row->value;
    qualifiers.layout[static_cast<unsigned>(row->id)] = {&item, value};
  }
}

void Sema::checkLayoutPlacement(const Qualifiers &qualifiers, Site site) {
  for (const Qualifiers::Item &item : qualifiers.layout) {
    if (!item.written)
      continue;
    const std::string name = layoutName(language_, *item.written);
    const LayoutRow *row = findLayoutRow(name, site);
    if (!row) {
      diags_.report(Diag::MisplacedQualifier, item.written->range, name, describe(site));
      continue;
    }
    // Vulkan's GLSL has the layouts of the latest version in all of them.
    Availability availability = row->availability;
    if (language_.vulkan && availability.desktop != 0)
      availability.desktop = availability.es = 1;
    require(availability, item.written->range, "'" + name + "' on " + describe(site));
  }
}

// Section 4.4.1.4. Vulkan shaders may spread the axes over several declarations.
void Sema::declareLocalSize(const Qualifiers &qualifiers, SourceRange range) {
  std::array<unsigned, 3> &declared = module_.shader.localSize;
  std::array<unsigned, 3> size = language_.vulkan ? declared : std::array{1U, 1U, 1U};
  for (unsigned axis = 0; axis < 3; ++axis) {
    const Layout given = onAxis(Layout::LocalSizeX, axis), id = onAxis(Layout::LocalSizeXId, axis);
    const std::string name = std::string("local_size_") + "xyz"[axis];
    if (qualifiers.has(id))
      localSizeIds_[axis] = qualifiers[id];
    double value = qualifiers.has(given) ? qualifiers[given] : size[axis];
    if (auto found = options_.specializations.find(localSizeIds_[axis]);
        localSizeIds_[axis] >= 0 && found != options_.specializations.end())
      value = found->second;
    if (value >= 1 && value <= language_.workGroup.size[axis])
      size[axis] = static_cast<unsigned>(value);
    else
      diags_.report(Diag::OutOfRange, qualifiers.has(given) ? qualifiers.range(given) : range, name,
                    std::llround(value), 1, language_.workGroup.size[axis]);
    if (qualifiers.has(id))
      shader_.specializationConstants.push_back(
          {name, static_cast<uint32_t>(qualifiers[id]), module_.u32(size[axis])});
  }

  if (int64_t{size[0]} * size[1] * size[2] > language_.workGroup.invocations)
    diags_.report(Diag::TooMany, range, language_.workGroup.invocations,
                  "invocations in a work-group");
  else if (localSizeAt_ && size != declared && !language_.vulkan)
    diags_.report(Diag::LocalSizeDiffers, range).note(Diag::PreviousDefinition, localSizeAt_);
  declared = size;
  localSizeAt_ = range;
}

void Sema::declareDefaults(const ast::Decl &decl) {
  const Qualifiers qualifiers = readQualifiers(decl.qualifiers);
  const Sites site = qualifiers.has(Word::Uniform)  ? AtUniformDefaults
                     : qualifiers.has(Word::Buffer) ? AtBufferDefaults
                     : qualifiers.has(Word::In)     ? AtInputDefaults
                     : qualifiers.has(Word::Out)    ? AtOutputDefaults
                                                    : Sites{0};
  if (!site || !scopes_.isGlobal()) {
    diags_.report(Diag::Expected, SourceRange{decl.range.end, decl.range.end}, "a type");
    return;
  }
  checkPlacement(qualifiers, static_cast<Site>(site));
  if (site == AtUniformDefaults)
    uniformDefaults_ = blockLayout(qualifiers, AtUniformBlock);
  else if (site == AtBufferDefaults)
    bufferDefaults_ = blockLayout(qualifiers, AtBufferBlock);
  else if (!ir::hasKernel(language_.stage))
    declarePrimitiveLayout(qualifiers, static_cast<Site>(site));
  module_.shader.earlyFragmentTests |= qualifiers.has(Layout::EarlyFragmentTests);
  for (unsigned i = 0; i < 6; ++i)
    if (qualifiers.has(onAxis(Layout::LocalSizeX, i)))
      return declareLocalSize(qualifiers, decl.range);
}

} // namespace glslcl::glsl
