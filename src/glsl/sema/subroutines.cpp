// Subroutines (section 6.1.2). Each type becomes a function that takes an index before the other
// arguments and calls the subroutine that has it; each subroutine uniform holds such an index.
#include "glsl/sema/sema.h"

#include <bitset>

namespace glslcl::glsl {

void Sema::declareSubroutineType(const ast::Decl &decl, UserFunction function) {
  if (decl.body)
    diags_.report(Diag::SubroutineTypeBody, decl.range);
  UserFunction &dispatcher = addFunction(std::move(function), true);
  dispatcher.isDefined = true;
  introduce({Symbol::SubroutineType, decl.name, decl.range}).dispatcher = &dispatcher;
}

UserFunction *Sema::subroutineType(Name *name, SourceRange range) {
  const Symbol *symbol = lookUp(name);
  if (symbol && symbol->kind == Symbol::SubroutineType)
    return symbol->dispatcher;
  if (!unreported_.contains(name->text))
    diags_.report(Diag::NotASubroutineType, range, name->text);
  return nullptr;
}

void Sema::associateSubroutine(const ast::Decl &decl, const Qualifiers &qualifiers,
                               UserFunction &function) {
  if (!qualifiers.has(Word::Subroutine)) {
    if (qualifiers.has(Layout::Index))
      diags_.report(Diag::LayoutNeeds, qualifiers.range(Layout::Index), "index",
                    "fragment shader outputs and subroutines");
    return;
  }
  if (!decl.body) {
    diags_.report(Diag::SubroutineNeedsBody, decl.range, decl.name->text);
    return;
  }
  if (subroutines_.size() == limits::kSubroutines)
    return diags_.report(Diag::TooMany, decl.range, limits::kSubroutines, "subroutines").stop();
  const int index = qualifiers[Layout::Index];
  if (index >= limits::kSubroutines)
    diags_.report(Diag::OutOfRange, qualifiers.range(Layout::Index), "index", index, 0,
                  limits::kSubroutines - 1);
  else
    function.subroutineIndex = index;
  for (const UserFunction *other : subroutines_)
    if (other->signature.name == decl.name->text || (index >= 0 && other->subroutineIndex == index))
      diags_.report(Diag::SubroutineClash, decl.range).note(Diag::PreviousDefinition, other->range);
  subroutines_.push_back(&function);

  const Overload &own = function.signature;
  for (const ast::Declarator &item : qualifiers.find(Word::Subroutine).items) {
    UserFunction *dispatcher = subroutineType(item.name, item.range);
    if (!dispatcher)
      continue;
    const Overload &wanted = dispatcher->signature;
    const bool fits =
        own.result == wanted.result &&
        std::equal(own.params.begin(), own.params.end(), wanted.params.begin(), wanted.params.end(),
                   [](const BuiltinParam &a, const BuiltinParam &b) {
                     return a.type == b.type && a.direction == b.direction;
                   });
    if (!fits)
      diags_.report(Diag::SubroutineMismatch, decl.range, own.name, wanted.name)
          .note(Diag::DeclaredHere, dispatcher->range, wanted.name);
    else if (dispatcher->calls.empty() || dispatcher->calls.back().callee != &function)
      dispatcher->calls.push_back({&function, decl.range});
  }
}

void Sema::declareSubroutineUniforms(const ast::Decl &decl, const Qualifiers &qualifiers) {
  checkPlacement(qualifiers, AtSubroutineUniform);
  const ast::TypeSpec &spec = *decl.type;
  UserFunction *dispatcher = nullptr;
  if (spec.name && !spec.structure)
    dispatcher = subroutineType(spec.name, spec.range);
  else
    diags_.report(Diag::NotASubroutineType, spec.range, "struct");

  const Type *base = withSizes(dispatcher ? types_.u32() : types_.error(), spec.sizes);
  for (const ast::Declarator &each : decl.declarators) {
    Variable variable{each, qualifiers, AtSubroutineUniform, withSizes(base, each.sizes)};
    if (!requireSized(variable.type, each.range, describe(AtSubroutineUniform)))
      variable.type = types_.error();
    checkVariable(variable);
    allocate(variable, initialValue(variable)).dispatcher = dispatcher;
  }
}

// If no subroutine of the type has the index, the first one is called.
void Sema::defineDispatcher(UserFunction &dispatcher) {
  ir::Function &code = *dispatcher.signature.function;
  code.body = module_.newBlock();
  ir::Builder builder(module_, *code.body);
  const ir::Values arguments(std::next(code.params.begin()), code.params.end());
  auto callAndReturn = [&](const UserFunction *callee) {
    Value *result =
        callee ? builder.call(callee->signature.function, arguments) : module_.zero(code.type());
    builder.jump(ir::Op::Return, ir::Values(code.type()->is(Type::Void) ? 0 : 1, result));
  };

  const llvm::ArrayRef<UserFunction::Call> calls = dispatcher.calls;
  for (size_t i = 1; i < calls.size(); ++i)
    builder.ifThen(
        builder.apply(ir::Op::Eq, {code.params[0], module_.u32(calls[i].callee->subroutineIndex)}),
        [&] { callAndReturn(calls[i].callee); });
  callAndReturn(calls.empty() ? nullptr : calls.front().callee);
}

void Sema::finishSubroutines() {
  if (diags_.hasErrors())
    return;
  std::bitset<limits::kSubroutines> taken;
  for (const UserFunction *function : subroutines_)
    if (function->subroutineIndex >= 0)
      taken.set(function->subroutineIndex);
  int next = 0;
  for (UserFunction *function : subroutines_)
    if (function->subroutineIndex < 0) {
      while (taken[next])
        ++next;
      function->subroutineIndex = next++;
    }

  for (const Symbol *symbol : scopes_.visible()) {
    if (symbol->kind == Symbol::SubroutineType) {
      defineDispatcher(*symbol->dispatcher);
    } else if (symbol->dispatcher) {
      SubroutineUniform &uniform =
          shader_.subroutineUniforms.emplace_back(SubroutineUniform{symbol->global()});
      for (const UserFunction::Call &call : symbol->dispatcher->calls)
        uniform.functions.emplace_back(call.callee->signature.name, call.callee->subroutineIndex);
      if (uniform.functions.empty() && options_.requireMain)
        diags_.report(Diag::NoSubroutines, symbol->range, symbol->name->text);
    }
  }
}

} // namespace glslcl::glsl
