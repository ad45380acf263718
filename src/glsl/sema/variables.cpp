// Declares local and global variables, with their initializers (section 4.3).
#include "glsl/sema/sema.h"

#include <cmath>

namespace glslcl::glsl {
namespace {

ir::Space spaceOf(Site site) {
  if (site & (AtVertexInput | AtVaryingInput))
    return ir::Space::Input;
  if (site & (AtVaryingOutput | AtFragmentOutput))
    return ir::Space::Output;
  if (site & (AtUniform | AtSubroutineUniform))
    return ir::Space::Uniform;
  return site == AtShared ? ir::Space::Shared : ir::Space::Private;
}

} // namespace

std::optional<Site> Sema::siteOf(const Qualifiers &qualifiers) {
  if (!scopes_.isGlobal())
    return AtLocal;
  constexpr Availability kGraphics = Availability{}.in(Stage::Vertex, Stage::Fragment);
  constexpr Availability kAnyGraphics = kGraphics.in(
      Stage::Vertex, Stage::TessControl, Stage::TessEvaluation, Stage::Geometry, Stage::Fragment);
  const bool isVertex = language_.stage == Stage::Vertex;
  for (const ast::Qualifier &qualifier : qualifiers.written) {
    auto where = [&](const Availability &feature, Site site) {
      const bool isAllowed =
          require(feature, qualifier.range, "a global '" + spelling(qualifier.word) + "' variable");
      return isAllowed ? std::optional(site) : std::nullopt;
    };
    switch (qualifier.word) {
    case Word::In:
      return where(kAnyGraphics, stageSite(ir::Space::Input, language_.stage));
    case Word::Out:
      return where(kAnyGraphics, stageSite(ir::Space::Output, language_.stage));
    case Word::InOut:
      return where(since(0, 0, {Extension::EXT_shader_framebuffer_fetch}).in(Stage::Fragment),
                   AtFragmentOutput);
    case Word::Attribute:
      return where(kGraphics.in(Stage::Vertex), AtVertexInput);
    case Word::Varying:
      return where(kGraphics, isVertex ? AtVaryingOutput : AtVaryingInput);
    case Word::Shared:
      return where(kGraphics.in(Stage::Compute), AtShared);
    case Word::Uniform:
      return AtUniform;
    default:
      break;
    }
  }
  return AtGlobal;
}

void Sema::declareVariables(const ast::Decl &decl) {
  const Qualifiers qualifiers = readQualifiers(decl.qualifiers);
  const ast::TypeSpec &spec = *decl.type;
  const bool isBareName =
      decl.declarators.empty() && !spec.isBuiltin && !spec.structure && spec.sizes.empty();
  if (isBareName && (qualifiers.has(Word::Invariant) || qualifiers.has(Word::Precise)))
    return requalify(qualifiers, spec.name, spec.range);
  if (qualifiers.has(Word::Subroutine) && qualifiers.has(Word::Uniform) && scopes_.isGlobal())
    return declareSubroutineUniforms(decl, qualifiers);

  const std::optional<Site> site = siteOf(qualifiers);
  const Type *base = resolve(spec);
  if (!site)
    base = types_.error();
  auto isBuiltin = [&](const ast::Declarator *each) {
    return each && scopes_.isGlobal() && builtins_.variable(each->name->text);
  };
  if (site && !isBuiltin(decl.declarators.first))
    checkPlacement(qualifiers, *site);

  Precision precision = Precision::None;
  if (qualifiers.precision != Precision::None ||
      (!decl.declarators.empty() && !isBuiltin(decl.declarators.first)))
    precision = precisionOf(qualifiers, base, spec.range);
  if (decl.declarators.empty() && base->is(Type::AtomicCounter) && qualifiers.has(Layout::Offset))
    counterOffsets_[qualifiers[Layout::Binding]] = qualifiers[Layout::Offset];
  if (decl.declarators.empty() && language_.isEs())
    requireSized(base, spec.range, "a declaration");

  for (const ast::Declarator &each : decl.declarators) {
    const Variable variable{each, qualifiers, site.value_or(AtGlobal), withSizes(base, each.sizes),
                            precision};
    if (isBuiltin(&each))
      redeclareBuiltin(variable);
    else
      declareVariable(variable);
  }
}

// Null if there is none, or it is wrong. Gives an unsized array its size.
ir::Value *Sema::initialValue(Variable &variable) {
  const ast::Expr *expr = variable.declarator.initializer;
  const bool isConst = variable.qualifiers.has(Word::Const);
  if (!expr) {
    if (isConst && !variable.type->is(Type::Error))
      variable.type = fail(Diag::ConstNeedsInitializer, variable.range(), variable.name()).type;
    return nullptr;
  }
  if (variable.type->is(Type::Error)) {
    initializer(*expr, variable.type);
    return nullptr;
  }
  if (!(variable.site & (AtLocal | AtGlobal | AtUniform)) || variable.type->containsOpaque()) {
    diags_.report(Diag::CannotInitialize, expr->range,
                  variable.type->containsOpaque() ? "a variable of an opaque type"
                                                  : describe(variable.site));
    return nullptr;
  }
  if (variable.site == AtUniform)
    require(since(120), expr->range, "an initializer on a uniform");
  else if (variable.type->is(Type::Array))
    require(kArrayValues, expr->range, "an initializer on an array");

  const uint64_t before = nonConstants_;
  const Operand value = initializer(*expr, variable.type);
  if (value.isError()) {
    // Whatever depends on the value, or on the size, would be wrong too.
    if (isConst || variable.type->is(Type::Array))
      variable.type = types_.error();
    return nullptr;
  }
  variable.type = value.type;

  const bool isGlobal = variable.site != AtLocal;
  const bool mustBeConstant =
      isConst ? isGlobal || !language_.has(kPack420)
              : variable.site == AtUniform ||
                    (isGlobal && language_.isEs() &&
                     !language_.has(Extension::EXT_shader_non_constant_global_initializers));
  if (mustBeConstant && (nonConstants_ != before || !isa<ir::Constant>(value.value))) {
    diags_.report(Diag::NotConstant, expr->range,
                  "the initializer of '" + variable.name().str() + "'");
    if (isConst)
      variable.type = types_.error();
    return nullptr;
  }
  return specialize(variable, value.value);
}

// Section 4.11. The value is settled now, so the constant is an ordinary one from here on.
ir::Value *Sema::specialize(const Variable &variable, Value *value) {
  if (!variable.qualifiers.has(Layout::ConstantId))
    return value;
  const Type *type = variable.type;
  const auto id = static_cast<uint32_t>(variable.qualifiers[Layout::ConstantId]);
  auto *constant = dyn_cast<ir::Constant>(value);
  if (!constant || !type->isScalar())
    return value; // checkVariable reports it
  ++specializedUses_;
  if (auto given = options_.specializations.find(id); given != options_.specializations.end()) {
    const double number = given->second;
    const double end = std::ldexp(1.0, int(ir::bitsOf(type->scalar())) - type->isSigned());
    if (type->isFloating() ||
        (number >= (type->isSigned() ? -end : 0) && number < end && number == std::trunc(number)))
      constant = cast<ir::Constant>(builder_.convert(
          module_.real(types_.scalar(ir::Scalar::Double), number), type->scalar()));
    else
      diags_.report(Diag::BadSpecialization, variable.range(), variable.name(), type);
  }
  if (auto [earlier, isNew] = constantIds_.try_emplace(id, variable.range()); !isNew)
    diags_.report(Diag::DuplicateConstantId, variable.range(), id)
        .note(Diag::PreviousDefinition, earlier->second);
  shader_.specializationConstants.push_back({variable.name().str(), id, constant});
  return constant;
}

// Section 4.1.9: an unsized array may be declared again, in its scope, with a size.
bool Sema::resizes(const Variable &variable, Value *initial) {
  Symbol *earlier = lookUp(variable.declarator.name);
  if (!earlier || earlier->kind != Symbol::Variable || !scopes_.isInnermost(*earlier) ||
      earlier->site != variable.site || !earlier->type->isUnsizedArray() ||
      !variable.type->is(Type::Array) || variable.type->isUnsizedArray() ||
      earlier->type->element() != variable.type->element() || variable.qualifiers.has(Word::Const))
    return false;
  resize(*earlier, variable);
  if (earlier->global() && llvm::isa_and_nonnull<ir::Constant>(initial))
    earlier->global()->initializer = cast<ir::Constant>(initial);
  else if (initial)
    builder_.store(earlier->value, initial);
  return true;
}

void Sema::resize(Symbol &symbol, const Variable &variable) {
  const unsigned size = variable.type->count();
  if (size < symbol.impliedSizes[0])
    diags_.report(Diag::ResizedTooSmall, variable.range(), variable.name(), size,
                  symbol.impliedSizes[0] - 1);
  else if (symbol.maxSize != 0 && size > symbol.maxSize)
    diags_.report(Diag::OutOfRange, variable.range(), "the size of '" + variable.name().str() + "'",
                  size, 1, symbol.maxSize);
  symbol.type = variable.type;
  symbol.value->setType(types_.pointer(variable.type));
}

void Sema::recordGlobal(ir::Global *global, const Variable &variable) {
  global->decorations = variable.qualifiers.decorations();
  if (variable.qualifiers.has(Word::InOut))
    global->decorations.memory |= ir::Coherent; // see ir::isFetched
  if (global->space == ir::Space::Output && language_.stage == Stage::Geometry)
    global->decorations.stream = streamOf(variable.qualifiers, defaultStream_);
  GlobalInfo &info = shader_.globals[global];
  info.isPerVertex = isPerVertex(variable);
  info.range = variable.range();
  info.isInvariant |= variable.qualifiers.has(Word::Invariant);
  info.isCentroid = variable.qualifiers.has(Word::Centroid);
  info.isSample = variable.qualifiers.has(Word::Sample);
  info.isPushConstant = variable.qualifiers.has(Layout::PushConstant);
  if (variable.precision != Precision::None)
    info.precision = variable.precision;
}

Symbol &Sema::allocate(const Variable &variable, Value *initial) {
  const Type *type = variable.type;
  Symbol &symbol = introduce({Symbol::Variable, variable.declarator.name, variable.range(), type,
                              variable.site, initial, variable.qualifiers.has(Word::Const)});
  symbol.memory = variable.qualifiers.memory;
  symbol.format = variable.qualifiers.format();
  symbol.isPerVertex = isPerVertex(variable);
  auto *constant = llvm::dyn_cast_or_null<ir::Constant>(initial);
  if (type->is(Type::Error) || (symbol.isConst && constant))
    return symbol;
  if (type->isUnsizedArray())
    symbol.impliedSizes = {0};

  if (variable.site == AtLocal) {
    ir::Builder builder = hoistBefore_ ? ir::Builder(module_, *hoistBefore_) : builder_;
    symbol.value = builder.var(type, variable.name());
    symbol.isUnset = !variable.declarator.initializer && diags_.warnsOf(Diag::ReadBeforeSet);
  } else {
    ir::Global *global = module_.addGlobal(variable.name(), type, spaceOf(variable.site));
    symbol.value = global;
    global->initializer = constant;
    if (!(variable.site & (AtGlobal | AtShared)))
      recordGlobal(global, variable);
    if (type->withoutArrays()->is(Type::AtomicCounter))
      global->decorations.offset = counterOffset(variable);
    if (constant)
      return symbol;
  }
  if (initial)
    builder_.store(symbol.value, initial);
  return symbol;
}

// Section 4.2.2: the name is not yet visible in its own initializer.
void Sema::declareVariable(Variable variable) {
  variable.type = sizePerVertex(variable);
  if (!checkVariable(variable))
    variable.type = types_.error();
  Value *initial = initialValue(variable);

  // Only the outermost size may be left open. GLSL ES allows that only if it counts vertices.
  const Type *type = variable.type;
  const bool needsSize = language_.isEs() && !isPerVertex(variable);
  if (type->is(Type::Array) &&
      !requireSized(needsSize ? type : type->element(), variable.range(),
                    needsSize ? "an array without an initializer" : "an inner dimension"))
    variable.type = types_.error();
  if (!resizes(variable, initial))
    allocate(variable, initial);
}

} // namespace glslcl::glsl
