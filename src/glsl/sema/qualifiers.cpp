// Qualifiers other than layouts: their order, where they may stand, and precision.
#include "glsl/sema/sema.h"

#include <bit>

namespace glslcl::glsl {
namespace {

// A declaration has at most one word of each group but None. Before GLSL 4.20 they come in this
// order (GLSL 4.10, section 4.7).
enum class Group : uint8_t {
  Precise,
  Invariant,
  Interpolation,
  Auxiliary,
  Const,
  Storage,
  Precision,
  None
};

struct WordRow {
  Group group;
  Sites sites;
};

constexpr Sites kInterpolated = kVaryings | kVaryingMembers;
constexpr Sites kInputs =
    AtVertexInput | AtVaryingInput | AtFragCoord | AtInputBlock | AtInputMember | AtInputDefaults;
constexpr Sites kOutputs = AtVaryingOutput | AtFragmentOutput | AtFragDepth | AtOutputBlock |
                           AtOutputMember | AtOutputDefaults;
constexpr Sites kUniforms =
    AtUniform | AtSubroutineUniform | AtUniformBlock | AtUniformMember | AtUniformDefaults;
constexpr Sites kMemory = AtUniform | AtParameter | AtField | AtBufferBlock | AtBufferMember;
constexpr Sites kTyped = ~(kMemoryBlocks | kVaryingBlocks | AtUniformDefaults | AtBufferDefaults |
                           AtInputDefaults | AtOutputDefaults);

// clang-format off
constexpr WordRow kWordRows[] = {
    /* const         */ {Group::Const,         AtLocal | AtGlobal | AtParameter},
    /* in            */ {Group::Storage,       kInputs | AtParameter},
    /* out           */ {Group::Storage,       kOutputs | AtParameter},
    /* inout         */ {Group::Storage,       AtFragmentOutput | AtParameter},
    /* attribute     */ {Group::Storage,       AtVertexInput},
    /* varying       */ {Group::Storage,       kVaryings | AtFragCoord},
    /* uniform       */ {Group::Storage,       kUniforms},
    /* buffer        */ {Group::Storage,       AtBufferBlock | AtBufferMember | AtBufferDefaults},
    /* shared        */ {Group::Storage,       AtShared},
    /* centroid      */ {Group::Auxiliary,     kInterpolated},
    /* sample        */ {Group::Auxiliary,     kInterpolated},
    /* patch         */ {Group::Auxiliary,     kInterpolated | kVaryingBlocks},
    /* smooth        */ {Group::Interpolation, kInterpolated},
    /* flat          */ {Group::Interpolation, kInterpolated},
    /* noperspective */ {Group::Interpolation, kInterpolated},
    /* invariant     */ {Group::Invariant,     kInterpolated | AtFragmentOutput | AtFragCoord | AtFragDepth},
    /* precise       */ {Group::Precise,       kTyped & ~AtField},
    /* lowp          */ {Group::Precision,     kTyped},
    /* mediump       */ {Group::Precision,     kTyped},
    /* highp         */ {Group::Precision,     kTyped},
    /* coherent      */ {Group::None,          kMemory},
    /* volatile      */ {Group::None,          kMemory},
    /* restrict      */ {Group::None,          kMemory},
    /* readonly      */ {Group::None,          kMemory},
    /* writeonly     */ {Group::None,          kMemory},
    /* layout        */ {Group::None,          ~Sites{0}},
    /* subroutine    */ {Group::None,          AtFunction | AtSubroutineUniform},
    /* nonuniformEXT */ {Group::None,          AtLocal | AtGlobal | AtParameter | AtFunction | AtVertexInput | AtVaryingInput},
};
// clang-format on
static_assert(std::size(kWordRows) == static_cast<size_t>(Word::NonUniform) + 1);

const WordRow &rowOf(Word word) { return kWordRows[static_cast<unsigned>(word)]; }

// Words are listed in the same order as the enumerators that they stand for.
unsigned distance(Word first, Word word) {
  return static_cast<unsigned>(word) - static_cast<unsigned>(first);
}

bool excludes(Word a, Word b, bool isParameter) {
  const Group x = rowOf(a).group, y = rowOf(b).group;
  if (std::min(x, y) == Group::Const && std::max(x, y) == Group::Storage)
    return !isParameter || (a != Word::In && b != Word::In);
  return x == y && x != Group::None;
}

// These qualifiers have no effect at this site, and glslc accepts them.
bool glslcTolerates(Word word, Site site) {
  return (word == Word::Precise && site == AtField) ||
         (rowOf(word).sites == kMemory && (site & (AtUniformBlock | AtUniformMember)));
}

bool isOutOfOrder(Word earlier, Word later) {
  const Group x = rowOf(earlier).group;
  if (x == Group::None || (rowOf(later).group == Group::None && later != Word::Layout))
    return x == Group::Precision;
  return x > (later == Word::Layout ? Group::Interpolation : rowOf(later).group);
}

// The type whose default precision `type` takes; null if it has no precision.
const ir::Type *precisionKey(ir::Types &types, const ir::Type *type) {
  type = type->withoutArrays();
  if (type->isOpaque())
    return type;
  if (type->isInteger())
    return ir::isSized(type->scalar()) ? nullptr : types.i32();
  return type->isFloating() && type->scalar() == ir::Scalar::Float ? types.f32() : nullptr;
}

} // namespace

Site stageSite(ir::Space direction, Stage stage) {
  if (direction == ir::Space::Output)
    return stage == Stage::Fragment ? AtFragmentOutput : AtVaryingOutput;
  if (stage == Stage::Compute)
    return AtComputeInput;
  return stage == Stage::Vertex ? AtVertexInput : AtVaryingInput;
}

const char *Sema::describe(Site site) const {
  // By Stage.
  static constexpr std::pair<const char *, const char *> kInputAndOutput[] = {
      {"a vertex shader input", "a vertex shader output"},
      {"a fragment shader input", "a fragment shader output"},
      {"a compute shader input", "a compute shader output"},
      {"a tessellation control shader input", "a tessellation control shader output"},
      {"a tessellation evaluation shader input", "a tessellation evaluation shader output"},
      {"a geometry shader input", "a geometry shader output"}};
  const auto [input, output] = kInputAndOutput[static_cast<unsigned>(language_.stage)];
  if (site & kVaryings)
    return site == AtVaryingInput ? input : output;
  static constexpr const char *kDescriptions[] = {
#define SITE(NAME, BIT, DESCRIPTION) DESCRIPTION,
#include "glsl/sema/sites.def"
  };
  return kDescriptions[std::countr_zero(Sites{site})];
}

const ast::Qualifier &Qualifiers::find(Word word) const {
  const ast::Qualifier *found = written.first;
  while (found->word != word)
    found = found->next;
  return *found;
}

Qualifiers Sema::readQualifiers(ast::List<ast::Qualifier> written, bool isParameter) {
  constexpr Availability kAnyOrder = since(420, 310, {Extension::ARB_shading_language_420pack});
  Qualifiers result{written};
  llvm::SmallVector<Word> seen;
  for (const ast::Qualifier &qualifier : written) {
    const Word word = qualifier.word;
    const bool isRepeat = result.has(word);
    if (isRepeat && word == Word::Layout)
      require(kAnyOrder, qualifier.range, "a second layout qualifier");
    else if (isRepeat &&
             !(word == Word::Coherent && language_.has(Extension::KHR_memory_scope_semantics)))
      diags_.report(Diag::DuplicateQualifier, qualifier.range, spelling(word));
    for (Word earlier : seen) {
      if (excludes(earlier, word, isParameter))
        diags_.report(Diag::ConflictingQualifiers, qualifier.range, spelling(word),
                      spelling(earlier));
      else if (isOutOfOrder(earlier, word) && !language_.has(kAnyOrder))
        diags_.report(Diag::QualifierOrder, qualifier.range, spelling(word), spelling(earlier),
                      language_.name());
    }
    if (!isRepeat)
      seen.push_back(word);

    result.words |= 1U << static_cast<unsigned>(word);
    if (word == Word::Layout)
      readLayout(qualifier, result);
    else if (word == Word::Precise)
      module_.shader.precise = true;
    else if (rowOf(word).group == Group::Precision)
      result.precision = static_cast<Precision>(1 + distance(Word::Lowp, word));
    else if (rowOf(word).group == Group::Interpolation)
      result.interpolation = static_cast<ir::Interpolation>(1 + distance(Word::Smooth, word));
    else if (word >= Word::Coherent && word <= Word::WriteOnly)
      result.memory |= 1U << distance(Word::Coherent, word);
  }
  return result;
}

void Sema::checkPlacement(const Qualifiers &qualifiers, Site site) {
  if (qualifiers.words == 0)
    return;
  const bool isLegacy = qualifiers.has(Word::Varying) || qualifiers.has(Word::Attribute);
  for (const ast::Qualifier &qualifier : qualifiers.written) {
    const Word word = qualifier.word;
    if (!(rowOf(word).sites & site) && !(language_.vulkan && glslcTolerates(word, site)))
      diags_.report(Diag::MisplacedQualifier, qualifier.range, spelling(word), describe(site));
    else if (word == Word::Patch)
      checkPatch(qualifier, site);
    else if (isLegacy && site != AtFragCoord &&
             (word == Word::Layout || rowOf(word).group == Group::Interpolation))
      diags_.report(Diag::ConflictingQualifiers, qualifier.range, spelling(word),
                    qualifiers.has(Word::Varying) ? "varying" : "attribute");
    // Section 4.8.1, as versions have changed it.
    else if (word == Word::Invariant && (site & kInputs))
      require(Availability{}.until(0, 300), qualifier.range, "'invariant' on an input");
    else if (word == Word::Invariant && (site & (AtFragmentOutput | AtFragDepth)))
      require(since(130, 100), qualifier.range, "'invariant' on a fragment shader output");
  }
  if (qualifiers.has(Word::Layout))
    checkLayoutPlacement(qualifiers, site);
}

// Section 4.7. Outside GLSL ES, precision is checked and then means nothing.
Precision Sema::precisionOf(const Qualifiers &qualifiers, const Type *type, SourceRange range) {
  if (type->is(Type::Error) || (!language_.isEs() && qualifiers.precision == Precision::None))
    return Precision::None;
  const Type *key = precisionKey(types_, type);
  if (!key && qualifiers.precision != Precision::None)
    diags_.report(Diag::PrecisionOnType, range, type);
  if (!key || !language_.isEs())
    return Precision::None;

  const Precision precision = qualifiers.precision != Precision::None
                                  ? qualifiers.precision
                                  : scopes_.defaultPrecision(key);
  if (precision == Precision::None && !unreported_.contains("precision") &&
      unreported_.insert("precision " + key->name()).second)
    diags_.report(Diag::NoPrecision, range, key);
  if (key->is(Type::AtomicCounter) && precision != Precision::High)
    diags_.report(Diag::CounterPrecision, range);
  return precision;
}

void Sema::declarePrecision(const ast::Decl &decl) {
  const Qualifiers qualifiers = readQualifiers(decl.qualifiers);
  const Type *type = resolve(*decl.type);
  if (qualifiers.precision == Precision::None)
    diags_.report(Diag::Expected, decl.qualifiers.first->range, "lowp, mediump or highp");
  else if (precisionKey(types_, type) != type && !type->is(Type::Error))
    diags_.report(Diag::DefaultPrecisionType, decl.type->range, type);
  else
    scopes_.setDefaultPrecision(type, precisionOf(qualifiers, type, decl.type->range));
}

// Sections 4.8.1 and 4.9: `invariant x;` and `precise x;`.
void Sema::requalify(const Qualifiers &qualifiers, Name *name, SourceRange range) {
  for (const ast::Qualifier &qualifier : qualifiers.written)
    if (qualifier.word != Word::Invariant && qualifier.word != Word::Precise) {
      diags_.report(Diag::CannotRequalify, qualifier.range, spelling(qualifier.word));
      return;
    }
  Symbol *symbol = lookUp(name);
  if (!symbol)
    symbol = builtinVariable(name, range);
  if (!symbol || symbol->kind != Symbol::Variable)
    return reportUndeclared(name, range, Symbol::Variable);
  if (symbol->type->is(Type::Error))
    return;

  const llvm::StringRef word = spelling(qualifiers.written.first->word);
  if (!scopes_.isInnermost(*symbol))
    diags_.report(Diag::RequalifiedElsewhere, range, name->text, word);
  else if (symbol->isUsed)
    diags_.report(Diag::RedeclaredAfterUse, range, name->text);
  if (!qualifiers.has(Word::Invariant))
    return;
  if (name->text == "gl_FrontFacing")
    diags_.report(Diag::MisplacedQualifier, range, word, name->text);
  checkPlacement(qualifiers, static_cast<Site>(symbol->site));
  if (auto info = shader_.globals.find(symbol->global()); info != shader_.globals.end())
    info->second.isInvariant = true;
}

} // namespace glslcl::glsl
