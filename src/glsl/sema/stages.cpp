// The rules of the geometry and tessellation stages (sections 4.3.4, 4.3.6, 4.4.1 and 4.4.2).
#include "glsl/sema/sema.h"

namespace glslcl::glsl {
namespace {

constexpr Sites kStageInputs = AtVaryingInput | AtInputBlock | AtInputMember | AtInputDefaults;

// By ir::Primitive, for those that a geometry shader can take.
constexpr unsigned kVerticesOfPrimitive[] = {1, 2, 4, 3, 6};

} // namespace

void Sema::requireStage() {
  const Stage stage = language_.stage;
  // Mesa takes a desktop geometry shader of any version, though it needs 1.50 to declare a layout.
  if (stage == Stage::Vertex || stage == Stage::Fragment ||
      (stage == Stage::Geometry && !language_.isEs()))
    return;
  const Availability feature = stage == Stage::Compute
                                   ? since(430, 310, {Extension::ARB_compute_shader})
                               : stage == Stage::Geometry ? kGeometryShaders
                                                          : kTessellationShaders;
  if (!require(feature, {}, "a " + llvm::StringRef(stageName(stage)) + " shader"))
    diags_.stop();
}

// Each property may be declared many times, but always the same.
void Sema::declarePrimitiveLayout(const Qualifiers &qualifiers, Site site) {
  ir::PrimitiveLayout &layout = module_.shader.primitives;
  const bool isInput = site == AtInputDefaults;
  const unsigned countBefore = requiredVertexCount(site);
  auto set = [&](Layout id, int &property, int low = 0, int high = INT32_MAX) {
    if (!qualifiers.has(id))
      return;
    const llvm::StringRef name = qualifiers.item(id).written->name->text;
    if (qualifiers[id] < low || qualifiers[id] > high)
      diags_.report(Diag::OutOfRange, qualifiers.range(id), name, qualifiers[id], low, high);
    else if (property >= 0 && property != qualifiers[id])
      diags_.report(Diag::LayoutDiffers, qualifiers.range(id), name);
    else
      property = qualifiers[id];
  };
  set(Layout::Primitive, isInput ? layout.input : layout.output);
  set(Layout::Spacing, layout.spacing);
  set(Layout::Winding, layout.winding);
  set(Layout::PointMode, layout.pointMode);
  set(Layout::Invocations, layout.invocations, 1, limits::kGeometryInvocations);
  set(Layout::MaxVertices, layout.vertices, 0, limits::kGeometryOutputVertices);
  set(Layout::Vertices, layout.vertices, 1, limits::kPatchVertices);
  defaultStream_ = streamOf(qualifiers, defaultStream_);
  if (requiredVertexCount(site) != countBefore)
    settleVertexCount(site,
                      qualifiers.range(isInput                            ? Layout::Primitive
                                       : qualifiers.has(Layout::Vertices) ? Layout::Vertices
                                                                          : Layout::MaxVertices));
}

void Sema::checkPatch(const ast::Qualifier &patch, Site site) {
  if (language_.stage != ((site & kStageInputs) ? Stage::TessEvaluation : Stage::TessControl))
    diags_.report(Diag::LayoutNeeds, patch.range, "patch",
                  "the outputs of a tessellation control shader and the inputs of an evaluation "
                  "shader");
}

int Sema::streamOf(const Qualifiers &qualifiers, int inherited) {
  if (qualifiers[Layout::Stream] >= limits::kVertexStreams)
    diags_.report(Diag::OutOfRange, qualifiers.range(Layout::Stream), "stream",
                  qualifiers[Layout::Stream], 0, limits::kVertexStreams - 1);
  return qualifiers.has(Layout::Stream) ? qualifiers[Layout::Stream] : inherited;
}

bool Sema::isPerVertex(const Variable &variable) const {
  if (ir::hasKernel(language_.stage) || !(variable.site & (kVaryings | kVaryingBlocks)) ||
      variable.qualifiers.has(Word::Patch))
    return false;
  return (variable.site & kStageInputs) || language_.stage == Stage::TessControl;
}

std::pair<unsigned, SourceRange> &Sema::vertexCountOf(Sites site) {
  return (site & kStageInputs) ? inputVertices_ : outputVertices_;
}

// The size of the per-vertex arrays on this side of the shader, or 0 if it is not known yet.
unsigned Sema::requiredVertexCount(Sites site) const {
  const ir::PrimitiveLayout &layout = module_.shader.primitives;
  if (!(site & kStageInputs))
    return language_.stage == Stage::TessControl ? std::max(layout.vertices, 0) : 0;
  if (language_.stage != Stage::Geometry)
    return limits::kPatchVertices;
  return static_cast<size_t>(layout.input) < std::size(kVerticesOfPrimitive)
             ? kVerticesOfPrimitive[layout.input]
             : 0;
}

// The variable's type, with the number of vertices filled in if it has one for each.
const ir::Type *Sema::sizePerVertex(const Variable &variable) {
  const Type *type = variable.type;
  if (!isPerVertex(variable) || type->is(Type::Error))
    return type;
  if (!type->is(Type::Array))
    return fail(Diag::PerVertexNeedsArray, variable.range(), variable.name(),
                describe((variable.site & kStageInputs) ? AtVaryingInput : AtVaryingOutput))
        .type;
  const unsigned required = requiredVertexCount(variable.site);
  if (type->isUnsizedArray())
    return types_.array(type->element(), required);

  auto &[earlier, earlierAt] = vertexCountOf(variable.site);
  if (required != 0 && type->count() != required)
    diags_.report(Diag::VertexCountDiffers, variable.range(), variable.name(), type->count(),
                  required);
  else if (earlier != 0 && type->count() != earlier)
    diags_
        .report(Diag::VertexCountDiffers, variable.range(), variable.name(), type->count(), earlier)
        .note(Diag::SizedHere, earlierAt, earlier);
  else if (earlier == 0)
    vertexCountOf(variable.site) = {type->count(), variable.range()};
  return type;
}

// A layout gives its size to the arrays that came before it.
void Sema::settleVertexCount(Site site, SourceRange layout) {
  const unsigned count = requiredVertexCount(site);
  if (const auto [earlier, earlierAt] = vertexCountOf(site); earlier != 0 && earlier != count)
    diags_.report(Diag::LayoutAgainstSize, layout, count, earlier)
        .note(Diag::SizedHere, earlierAt, earlier);
  for (Symbol &symbol : scopes_.all()) {
    if (!symbol.isPerVertex || !symbol.type->isUnsizedArray() ||
        requiredVertexCount(symbol.site) != count)
      continue;
    if (symbol.impliedSizes[0] > count)
      diags_.report(Diag::ResizedTooSmall, layout, symbol.name->text, count,
                    symbol.impliedSizes[0] - 1);
    symbol.type = types_.array(symbol.type->element(), count);
    symbol.value->setType(types_.pointer(symbol.type));
  }
}

// Section 8.16.
void Sema::checkPatchBarrier(SourceRange call) {
  const char *problem = nullptr;
  if (!function_ || function_->signature.name != "main")
    problem = "outside 'main'";
  else if (sawReturn_)
    problem = "after a return statement";
  else if (&builder_.block() != function_->signature.function->body)
    problem = "in control flow";
  if (problem)
    diags_.report(Diag::MisplacedBarrier, call, problem);
}

// OpenGL checks this when it links.
void Sema::checkPrimitiveLayoutIsComplete() {
  const ir::PrimitiveLayout &layout = module_.shader.primitives;
  auto need = [&](Stage stage, int property, const char *what, const char *example) {
    if (language_.stage == stage && property < 0)
      diags_.report(Diag::IncompleteLayout, {}, stageName(stage), what, example);
  };
  need(Stage::Geometry, layout.input, "its input primitive", "layout(triangles) in;");
  need(Stage::Geometry, layout.output, "its output primitive", "layout(triangle_strip) out;");
  need(Stage::Geometry, layout.vertices, "the most vertices that it emits",
       "layout(max_vertices = 3) out;");
  need(Stage::TessControl, layout.vertices, "the size of its patch", "layout(vertices = 3) out;");
  need(Stage::TessEvaluation, layout.input, "its primitive", "layout(triangles) in;");
}

} // namespace glslcl::glsl
