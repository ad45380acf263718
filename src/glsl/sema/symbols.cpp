// Declaring names and looking them up.
#include "glsl/sema/sema.h"
#include "glsl/source/typos.h"

#include <utility>

namespace glslcl::glsl {
namespace {

// Only GLSL 1.10 (section 4.2) gives functions and variables separate name spaces.
bool isApart(const Language &language, Symbol::Kind a, Symbol::Kind b) {
  return language.version == 110 && ((a == Symbol::Function && b == Symbol::Variable) ||
                                     (a == Symbol::Variable && b == Symbol::Function));
}

void considerTypeNames(Speller &speller, ir::Types &types, const Language &language) {
  auto consider = [&](const ir::Type *type) {
    if (language.has(availabilityOf(*type)))
      speller.consider(type->name());
  };
  consider(types.voidType());
  using enum ir::Scalar;
  for (unsigned count : {4, 3, 2, 1})
    for (ir::Scalar scalar : {Float, Int, Uint, Bool, Double}) {
      consider(types.vector(scalar, count));
      if (count > 1 && (scalar == Float || scalar == Double))
        consider(types.matrix(scalar, count, count));
    }
  for (ir::Scalar scalar : {Float, Int, Uint})
    for (const ir::ImageShape &shape : ir::imageShapes())
      for (ir::Type::Kind kind : {ir::Type::Sampler, ir::Type::Image})
        consider(types.opaque(kind, scalar, shape));
}

} // namespace

Scopes::Nested::~Nested() {
  for (auto &visible = scopes_.visible_; visible.size() > symbols_; visible.pop_back())
    visible.back()->name->symbol = visible.back()->shadowed;
  for (auto &replaced = scopes_.replaced_; replaced.size() > precisions_; replaced.pop_back())
    scopes_.precisions_[replaced.back().first] = replaced.back().second;
  --scopes_.depth_;
}

Symbol &Scopes::add(Symbol symbol) {
  Symbol &added = keep(std::move(symbol));
  added.scope = depth_;
  added.shadowed = std::exchange(added.name->symbol, &added);
  visible_.push_back(&added);
  return added;
}

void Scopes::setDefaultPrecision(const ir::Type *type, Precision precision) {
  replaced_.emplace_back(type, std::exchange(precisions_[type], precision));
}

Symbol *Sema::lookUp(const Name *name, bool isCallee) {
  Symbol *symbol = name->symbol;
  while (symbol && isApart(language_, symbol->kind, isCallee ? Symbol::Function : Symbol::Variable))
    symbol = symbol->shadowed;
  return symbol;
}

// After an error the new meaning wins, since the code that follows most likely wants it.
Symbol &Sema::introduce(Symbol symbol) {
  const llvm::StringRef text = symbol.name->text;
  const Symbol *earlier = symbol.name->symbol;
  while (earlier && isApart(language_, earlier->kind, symbol.kind))
    earlier = earlier->shadowed;

  if (symbol.isConst || (symbol.type && !symbol.type->isBasic()))
    symbol.isSpecialized = specializedUses_ != specializedUsesBeforeDeclaration_;

  // Section 3.7.
  if (text.take_front(3) == "gl_")
    diags_.report(Diag::ReservedPrefix, symbol.range, text);
  else if (earlier && scopes_.isInnermost(*earlier))
    diags_.report(Diag::Redefinition, symbol.range, text)
        .note(Diag::PreviousDefinition, earlier->range);
  else if (text.contains("__"))
    diags_.report(Diag::DoubleUnderscore, symbol.range, text);
  return scopes_.add(std::move(symbol));
}

void Sema::reportUndeclared(Name *name, SourceRange range, Symbol::Kind wanted) {
  const llvm::StringRef text = name->text;
  if (diags_.isStopped() || !unreported_.insert(text).second)
    return;
  std::string why = builtins_.whyUnavailable(text);
  if (const std::optional<Availability> word = availabilityOf(*name); word && why.empty())
    why = language_.whyNot(*word);
  if (!why.empty()) {
    diags_.report(Diag::Unavailable, range, "'" + text.str() + "'", why);
    return;
  }

  Speller speller(text);
  for (const Symbol *symbol : llvm::reverse(scopes_.visible()))
    if (symbol->kind == wanted || (wanted == Symbol::Function && symbol->kind == Symbol::Struct))
      speller.consider(symbol->name->text);
  if (wanted == Symbol::Variable || wanted == Symbol::Function)
    for (llvm::StringRef builtin :
         wanted == Symbol::Function ? builtins_.functionNames() : builtins_.variableNames())
      speller.consider(builtin);
  if (wanted == Symbol::Struct || wanted == Symbol::Function)
    considerTypeNames(speller, types_, language_);

  const Diag id = wanted == Symbol::Variable   ? Diag::UndeclaredIdentifier
                  : wanted == Symbol::Function ? Diag::UndeclaredFunction
                                               : Diag::UnknownType;
  const std::string fromHlsl = wanted == Symbol::Variable ? "" : suggestForHlsl(text);
  diags_.report(id, range, text, fromHlsl.empty() ? speller.suggestion() : fromHlsl);
}

} // namespace glslcl::glsl
