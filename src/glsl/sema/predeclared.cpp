// Built-in variables: their first use, and the redeclarations that chapter 7 allows.
#include "glsl/sema/sema.h"

namespace glslcl::glsl {
namespace {

Site builtinSite(const BuiltinVariable &builtin, Stage stage) {
  if (builtin.flags & BuiltinVariable::Block)
    return builtin.space == ir::Space::Input ? AtInputBlock : AtOutputBlock;
  return builtin.space == ir::Space::Constant ? AtGlobal : stageSite(builtin.space, stage);
}

} // namespace

// Null if this shader has no such built-in.
Symbol *Sema::builtinVariable(Name *name, SourceRange use) {
  const std::optional<BuiltinVariable> builtin = builtins_.variable(name->text);
  if (!builtin)
    return nullptr;
  if (builtin->flags & BuiltinVariable::WorkGroupSize) {
    if (!localSizeAt_)
      diags_.report(Diag::WorkGroupSizeTooEarly, use);
    const auto [x, y, z] = module_.shader.localSize;
    Value *size = builder_.vector({module_.u32(x), module_.u32(y), module_.u32(z)});
    specializedUses_ += llvm::any_of(localSizeIds_, [](int id) { return id >= 0; });
    return &scopes_.keep({Symbol::Variable, name, {}, builtin->type, AtGlobal, size, true});
  }

  Symbol *&symbol = builtinSymbols_[builtin->name];
  if (symbol)
    return name->symbol = symbol;
  if (builtin->flags & BuiltinVariable::Block)
    return addVertexArray({{name, use}, {}, builtinSite(*builtin, language_.stage), builtin->type});
  if (perVertexAt_ && (builtin->flags & BuiltinVariable::PerVertex))
    diags_.report(Diag::LeftOutOfBlock, use, name->text)
        .note(Diag::PreviousDefinition, perVertexAt_);
  symbol = &scopes_.keep({Symbol::Variable,
                          name,
                          {},
                          builtin->type,
                          builtinSite(*builtin, language_.stage),
                          builtin->value,
                          builtin->value != nullptr});
  if (!builtin->value) {
    ir::Global *global = module_.addGlobal(builtin->name, builtin->type, builtin->space);
    if (builtin->flags & BuiltinVariable::Flat)
      global->decorations.interpolation = ir::Interpolation::Flat;
    shader_.globals[global] = {.range = use,
                               .isBuiltin = true,
                               .precision =
                                   language_.isEs() ? builtin->precision : Precision::None};
    symbol->value = global;
  }
  if (builtin->type->isUnsizedArray()) {
    symbol->impliedSizes = {0};
    symbol->maxSize = builtin->maxSize;
  }
  return name->symbol = symbol;
}

// Makes gl_in or gl_out, as it is predeclared or as the shader declares it again.
Symbol *Sema::addVertexArray(const Variable &variable) {
  Variable sized = variable;
  sized.type = sizePerVertex(variable);
  Symbol &symbol =
      scopes_.keep({Symbol::Variable, variable.declarator.name, {}, sized.type, variable.site});
  if (!sized.type->is(Type::Error)) {
    symbol.value = addBlockGlobal(sized, false);
    shader_.globals[symbol.global()].isBuiltin = true;
    symbol.isPerVertex = true;
    symbol.impliedSizes.resize(1 + sized.type->element()->count());
    symbol.maxSize = builtins_.variable(variable.name())->maxSize;
  }
  return variable.declarator.name->symbol = builtinSymbols_[variable.name()] = &symbol;
}

// Section 7.1: the block may leave members out and size their arrays, and is otherwise the same.
void Sema::redeclareVertexArray(const ast::Decl &decl, const Qualifiers &qualifiers, Site site) {
  const llvm::StringRef name = site == AtInputBlock ? "gl_in" : "gl_out";
  const ast::Declarator *instance = decl.declarators.first;
  if (!instance || instance->name->text != name || instance->sizes.empty() ||
      instance->sizes.first->next) {
    diags_.report(Diag::VertexArrayInstance, instance ? instance->range : decl.range, name);
    if (instance)
      unreported_.insert(instance->name->text);
    return;
  }
  if (const Symbol *earlier = builtinSymbols_.lookup(name)) {
    diags_.report(earlier->isUsed ? Diag::RedeclaredAfterUse : Diag::Redefinition, instance->range,
                  name);
    return;
  }

  const BuiltinVariable predeclared = *builtins_.variable(name);
  const llvm::ArrayRef<ir::Field> members = predeclared.type->element()->fields();
  bool isValid = true;
  std::vector<ir::Field> fields = readFields(
      decl, site == AtOutputBlock ? AtOutputMember : AtInputMember,
      [&](const Variable &member, ir::Field &) {
        const auto *known = llvm::find_if(
            members, [&](const ir::Field &each) { return each.name == member.name(); });
        const Type *type = member.type;
        if (known == members.end())
          diags_.report(Diag::NoMember, member.range(), decl.name->text, member.name(), "");
        else if (type != known->type && !type->is(Type::Error) &&
                 !(known->type->is(Type::Array) && type->is(Type::Array) &&
                   type->element() == known->type->element()))
          diags_.report(Diag::RedeclaredType, member.range(), member.name(), known->type, type);
        else if (type->is(Type::Array) && type->count() > predeclared.maxSize)
          diags_.report(Diag::OutOfRange, member.range(), "the size of '" + known->name + "'",
                        type->count(), 1, predeclared.maxSize);
        isValid &= !type->is(Type::Error);
      });
  const Type *block = isValid && !fields.empty()
                          ? types_.structure("gl_PerVertex", std::move(fields))
                          : types_.error();
  addVertexArray({*instance, qualifiers, site, withSizes(block, instance->sizes)});
}

void Sema::applyRedeclaration(Symbol &symbol, const Variable &variable) {
  const Type *type = variable.type;
  if (type->is(Type::Error))
    return;
  if (symbol.type->isUnsizedArray() && type->is(Type::Array) &&
      type->element() == symbol.type->element() && type != symbol.type)
    resize(symbol, variable);
  else if (type != symbol.type)
    diags_.report(Diag::RedeclaredType, variable.range(), variable.name(), symbol.type, type);
  if (variable.declarator.initializer)
    diags_.report(Diag::CannotInitialize, variable.declarator.initializer->range,
                  "a built-in variable");
  recordGlobal(symbol.global(), variable);
  shader_.globals[symbol.global()].isRedeclared = true;
}

// Section 4.4.1.3.
void Sema::redeclareFragCoord(const Variable &variable, bool isRepeat) {
  require(since(150, 0, {Extension::ARB_fragment_coord_conventions}), variable.range(),
          "redeclaring gl_FragCoord");
  const bool isUpperLeft = variable.qualifiers.has(Layout::OriginUpperLeft);
  const bool isInteger = variable.qualifiers.has(Layout::PixelCenterInteger);
  ir::ShaderInfo &info = module_.shader;
  if (isRepeat && (info.originUpperLeft != isUpperLeft || info.pixelCenterInteger != isInteger))
    diags_.report(Diag::RedeclaredDifferently, variable.range(), variable.name());
  info.originUpperLeft = isUpperLeft;
  info.pixelCenterInteger = isInteger;
}

void Sema::redeclareBuiltin(const Variable &variable) {
  using enum Extension;
  const llvm::StringRef name = variable.name();
  const SourceRange range = variable.range();
  const uint8_t flags = builtins_.variable(name)->flags;
  const bool isSeparable = (flags & BuiltinVariable::PerVertex) &&
                           language_.has(since(0, 310, {EXT_separate_shader_objects}));
  if (!(flags & BuiltinVariable::Redeclarable) && !isSeparable) {
    diags_.report(Diag::CannotRedeclare, range, name);
    return;
  }
  Symbol &symbol = *builtinVariable(variable.declarator.name, range);
  if (symbol.site != variable.site) {
    diags_.report(Diag::RedeclaredStorage, range, name, describe(static_cast<Site>(symbol.site)),
                  describe(variable.site));
    return;
  }

  const bool isRepeat = shader_.globals[symbol.global()].isRedeclared;
  const Site site = name == "gl_FragCoord"   ? AtFragCoord
                    : name == "gl_FragDepth" ? AtFragDepth
                                             : variable.site;
  checkPlacement(variable.qualifiers, site);
  if (site != variable.site && symbol.isUsed && !isRepeat)
    diags_.report(Diag::RedeclaredAfterUse, range, name);
  if (site == AtFragCoord) {
    redeclareFragCoord(variable, isRepeat);
  } else if (site == AtFragDepth) {
    // Section 4.4.2.3.
    require(since(420, 0, {AMD_conservative_depth, ARB_conservative_depth, EXT_conservative_depth}),
            range, "redeclaring gl_FragDepth");
    if (std::exchange(depthLayout_, variable.qualifiers[Layout::Depth]) !=
            variable.qualifiers[Layout::Depth] &&
        isRepeat)
      diags_.report(Diag::RedeclaredDifferently, range, name);
  } else if (!symbol.type->is(Type::Array)) {
    require(since(130, 100), range, "redeclaring " + name);
  } else if (!symbol.type->isUnsizedArray()) {
    diags_.report(Diag::Redefinition, range, name);
  }
  applyRedeclaration(symbol, variable);
}

// Section 7.1.1. The members stay variables of their own.
void Sema::redeclarePerVertex(const ast::Decl &decl, Site site) {
  if (!decl.declarators.empty())
    diags_.report(Diag::BuiltinBlockInstance, decl.declarators.first->range, decl.name->text);
  if (perVertexAt_)
    diags_.report(Diag::Redefinition, decl.range, decl.name->text)
        .note(Diag::PreviousDefinition, perVertexAt_);
  auto isMember = [&](llvm::StringRef name) {
    const std::optional<BuiltinVariable> builtin = builtins_.variable(name);
    return builtin && ((builtin->flags & BuiltinVariable::PerVertex) != 0);
  };
  for (const auto &used : builtinSymbols_)
    if (used.second->isUsed && isMember(used.first()))
      diags_.report(Diag::RedeclaredAfterUse, decl.range, decl.name->text);

  perVertexAt_ = {};
  readFields(decl, site == AtOutputBlock ? AtOutputMember : AtInputMember,
             [&](const Variable &member, ir::Field &) {
               if (isMember(member.name()))
                 applyRedeclaration(*builtinVariable(member.declarator.name, member.range()),
                                    member);
               else
                 diags_.report(Diag::NoMember, member.range(), decl.name->text, member.name(), "");
             });
  perVertexAt_ = decl.range;
}

} // namespace glslcl::glsl
