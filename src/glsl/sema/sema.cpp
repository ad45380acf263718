// The entry points, the checks on the shader as a whole, and what all the other files share.
#include "glsl/sema/sema.h"

#include "glsl/sema/hazards.h"

#include <llvm/ADT/StringExtras.h>

namespace glslcl::glsl {

Sema::Sema(Shader &shader, ir::Module &module, const Language &language, const Options &options,
           UseObserver noteUse)
    : shader_(shader), diags_(shader.diagnostics), language_(language), options_(options),
      noteUse_(std::move(noteUse)), module_(module), types_(module.types),
      builtins_(module, language), globalInitializers_(*module.newBlock()),
      builder_(module, globalInitializers_) {
  module.shader.stage = language.stage;
  requireStage();
  if (language.vulkan) {
    uniformDefaults_.packing = PackingStd140;
    bufferDefaults_.packing = PackingStd430;
    module.shader.depthFromZero = language.stage == Stage::Vertex;
  }
  if (!language.isEs())
    return;
  // GLSL ES 3.20, section 4.7.4.
  const bool isFragment = language.stage == Stage::Fragment;
  scopes_.setDefaultPrecision(types_.f32(), isFragment ? Precision::None : Precision::High);
  scopes_.setDefaultPrecision(types_.i32(), isFragment ? Precision::Medium : Precision::High);
  scopes_.setDefaultPrecision(types_.named("atomic_uint"), Precision::High);
  for (const char *name : {"sampler2D", "samplerCube", "texture2D", "textureCube", "sampler"})
    scopes_.setDefaultPrecision(types_.named(name), Precision::Low);
}

Sema::Nesting::Nesting(Sema &sema, SourceRange range) : sema_(sema) {
  if (++sema.depth_ > kMaxNesting)
    sema.diags_.report(Diag::NestedTooDeeply, range, "statements and expressions", kMaxNesting)
        .stop();
}

bool Sema::require(const Availability &feature, SourceRange range, const llvm::Twine &what) {
  noteUse_(feature, range);
  if (language_.has(feature))
    return true;
  diags_.report(Diag::Unavailable, range, what.str(), language_.whyNot(feature));
  return false;
}

// Counts work on constants and aggregates against a limit. A few tokens can cause a lot of such
// work, and it may leave no instructions for the IR's limit to count.
bool Sema::expand(uint64_t operations, SourceRange range) {
  expanded_ += operations;
  if (expanded_ > kMaxExpandedOperations)
    diags_
        .report(Diag::TooMany, range, kMaxExpandedOperations,
                "operations on constants and aggregates")
        .stop();
  return !diags_.isStopped();
}

void Sema::noteDeclaration(const Symbol *symbol) {
  if (symbol)
    diags_.note(Diag::DeclaredHere, symbol->range, symbol->name->text);
}

// Text that was skipped after a syntax error may have declared any word in it, so those words are
// not reported as undeclared.
void Sema::rememberSkipped(SourceRange range) {
  auto isWordCharacter = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  llvm::StringRef text = shader_.sources.text(range);
  while (!(text = text.drop_until(isWordCharacter)).empty()) {
    const llvm::StringRef word = text.take_while(isWordCharacter);
    unreported_.insert(word);
    text = text.drop_front(word.size());
  }
}

void Sema::declare(const ast::Decl &decl) {
  if (diags_.isStopped())
    return;
  specializedUsesBeforeDeclaration_ = specializedUses_;
  switch (decl.kind) {
  case ast::Decl::Variables:
    return declareVariables(decl);
  case ast::Decl::Function:
    return declareFunction(decl);
  case ast::Decl::Block:
    return declareBlock(decl);
  case ast::Decl::Precision:
    return declarePrecision(decl);
  case ast::Decl::Defaults:
    return declareDefaults(decl);
  case ast::Decl::Requalify: {
    const Qualifiers qualifiers = readQualifiers(decl.qualifiers);
    for (const ast::Declarator &each : decl.declarators)
      requalify(qualifiers, each.name, each.range);
    return;
  }
  default:
    return rememberSkipped(decl.range);
  }
}

// Section 4.1.9: an array that never got a size is as long as its largest index needs.
void Sema::sizeImplicitArrays() {
  auto sized = [&](const Type *type, unsigned size) {
    return type->isUnsizedArray() ? types_.array(type->element(), std::max(size, 1U)) : type;
  };
  bool hasNewBlockTypes = false;
  for (Symbol &symbol : scopes_.all()) {
    if (symbol.impliedSizes.empty())
      continue;
    const Type *type = sized(symbol.type, symbol.impliedSizes[0]);
    if (symbol.impliedSizes.size() > 1) {
      const Type *block = type->withoutArrays();
      std::vector<ir::Field> fields = block->fields();
      for (unsigned i = 0; i < fields.size(); ++i)
        fields[i].type = sized(fields[i].type, symbol.impliedSizes[i + 1]);
      llvm::SmallVector<unsigned> sizes;
      for (; type != block; type = type->element())
        sizes.push_back(type->count());
      type = types_.structure(block->name(), std::move(fields));
      for (unsigned size : llvm::reverse(sizes))
        type = types_.array(type, size);
      hasNewBlockTypes = true;
    }
    if (auto info = shader_.globals.find(symbol.global()); info != shader_.globals.end())
      info->second.isImplicitlySized = type != symbol.type;
    symbol.value->setType(types_.pointer(withinLimits(type, symbol.range)));
  }

  if (diags_.hasErrors())
    return;
  if (hasNewBlockTypes)
    ir::walk(module_, [&](ir::Inst &inst) {
      if (inst.is(ir::Op::Access))
        inst.setType(types_.pointer(inst.operand(0)->type()->element()->element(
            ir::constantInt(inst.operand(1)).value_or(0))));
    });
  for (ir::Inst *length : impliedLengths_)
    length->replaceAndRemove(module_.i32(length->operand(0)->type()->element()->count()));
}

// Section 7.1.7: a shader writes gl_FragColor, or gl_FragData, or outputs of its own.
void Sema::checkFragmentOutputs() {
  const ir::Global *first = nullptr;
  auto isLegacy = [](const ir::Global *each) {
    return each->name == "gl_FragColor" || each->name == "gl_FragData";
  };
  for (const ir::Global *global : module_.globals) {
    const GlobalInfo info = shader_.globals.lookup(global);
    if (global->space != ir::Space::Output || !info.isWritten ||
        (info.isBuiltin && !isLegacy(global)))
      continue;
    if (first && (isLegacy(first) || isLegacy(global))) {
      diags_.report(Diag::MixedFragmentOutputs, info.range, first->name, global->name);
      return;
    }
    first = global;
  }
}

void Sema::finish(bool invariantAll) {
  if (diags_.isStopped())
    return;
  if (ir::Function *entry = module_.entry())
    entry->body->splice(entry->body->begin(), globalInitializers_, globalInitializers_.begin(),
                        globalInitializers_.end());
  sizeImplicitArrays();
  finishSubroutines();
  checkCallGraph();
  if (language_.stage == Stage::Fragment)
    checkFragmentOutputs();

  if (invariantAll && language_.stage == Stage::Fragment && language_.atLeast(0, 300))
    diags_.report(Diag::InvariantAllInFragment, {}, language_.name());
  for (auto &[global, info] : shader_.globals)
    info.isInvariant |= invariantAll && global->space == ir::Space::Output;

  if (!diags_.hasErrors())
    warnOfHazards(module_, diags_);
  if (!options_.requireMain || diags_.hasErrors() || (options_.allowLibrary && !module_.entry()))
    return;
  if (!module_.entry())
    diags_.report(Diag::NoMain, {});
  else if (language_.stage == Stage::Compute && !localSizeAt_ && !language_.vulkan)
    diags_.report(Diag::NoLocalSize, {});
  checkPrimitiveLayoutIsComplete();
}

} // namespace glslcl::glsl
