// Declares and defines functions (section 6.1), and checks who calls whom.
#include "glsl/sema/sema.h"

#include <llvm/ADT/DenseSet.h>

namespace glslcl::glsl {
namespace {

// A depth-first walk with its own stack, since a chain of calls can be of any length.
struct CallWalk {
  Diagnostics &diags;
  llvm::DenseSet<const UserFunction *> seen, active;

  void from(llvm::ArrayRef<UserFunction::Call> roots, bool needsBodies) {
    std::vector<std::pair<const UserFunction *, llvm::ArrayRef<UserFunction::Call>>> stack = {
        {nullptr, roots}};
    while (!stack.empty()) {
      auto &[caller, calls] = stack.back();
      if (calls.empty()) {
        active.erase(caller);
        stack.pop_back();
        continue;
      }
      const auto [callee, range] = calls.front();
      calls = calls.drop_front();
      if (active.contains(callee))
        diags.report(Diag::Recursion, range, callee->signature.name);
      if (!seen.insert(callee).second)
        continue;
      if (needsBodies && !callee->isDefined)
        diags.report(Diag::UndefinedFunction, range, callee->signature.name)
            .note(Diag::DeclaredHere, callee->range, callee->signature.name);
      active.insert(callee);
      stack.emplace_back(callee, callee->calls);
    }
  }
};

} // namespace

bool sameParameterTypes(const Overload &a, const Overload &b) {
  return std::equal(a.params.begin(), a.params.end(), b.params.begin(), b.params.end(),
                    [](const BuiltinParam &x, const BuiltinParam &y) { return x.type == y.type; });
}

void Sema::readParameter(const ast::Decl &parameter, UserFunction &function) {
  const Qualifiers qualifiers = readQualifiers(parameter.qualifiers, true);
  const ast::Declarator &declarator = *parameter.declarators.first;
  const Type *type = withSizes(resolve(*parameter.type), declarator.sizes);
  const bool isAlone = function.signature.params.empty() && !parameter.next;
  if (type->is(Type::Void) && isAlone && !declarator.name && qualifiers.words == 0)
    return;

  checkPlacement(qualifiers, AtParameter);
  checkVariable({declarator, qualifiers, AtParameter, type});
  const Direction direction = qualifiers.has(Word::InOut) ? Direction::InOut
                              : qualifiers.has(Word::Out) ? Direction::Out
                                                          : Direction::In;
  if (direction != Direction::In && type->containsOpaque())
    type =
        fail(Diag::MisplacedOpaque, declarator.range, "an 'out' or 'inout' parameter", type).type;
  else if (direction != Direction::In && type->is(Type::Array))
    require(since(120, 100), declarator.range, "an array as an 'out' or 'inout' parameter");
  if (!requireSized(type, declarator.range, describe(AtParameter)) || type->is(Type::Void))
    type = types_.error();

  function.signature.params.push_back({.name = declarator.name ? declarator.name->text : "",
                                       .type = type,
                                       .direction = direction,
                                       .memory = qualifiers.memory});
  function.constAndPrecision.emplace_back(qualifiers.has(Word::Const),
                                          precisionOf(qualifiers, type, parameter.type->range));
}

UserFunction Sema::readSignature(const ast::Decl &decl, const Qualifiers &qualifiers) {
  checkPlacement(qualifiers, AtFunction);
  const SourceRange range = decl.type->range;
  const Type *result = resolve(*decl.type);
  if (result->containsOpaque())
    result = fail(Diag::MisplacedOpaque, range, "a function's result", result).type;
  else if (result->is(Type::Array) && !(require(kArrayValues, range, "returning an array") &&
                                        requireSized(result, range, "a function's result")))
    result = types_.error();

  UserFunction function{{decl.name->text, result}, decl.range};
  function.constAndPrecision.emplace_back(false, precisionOf(qualifiers, result, range));
  for (const ast::Decl &parameter : decl.members)
    readParameter(parameter, function);
  if (function.signature.params.size() > kMaxParameters)
    diags_.report(Diag::TooMany, decl.range, kMaxParameters, "parameters").stop();
  if (decl.name->text == "main" && !result->is(Type::Error) &&
      (!result->is(Type::Void) || !function.signature.params.empty()))
    diags_.report(Diag::MainSignature, decl.range);
  return function;
}

UserFunction &Sema::addFunction(UserFunction function, bool takesIndex) {
  UserFunction &added = functions_.emplace_back(std::move(function));
  Overload &signature = added.signature;
  llvm::SmallVector<const Type *> types(takesIndex ? 1 : 0, types_.u32());
  for (const BuiltinParam &param : signature.params)
    types.push_back(param.direction == Direction::In ? param.type : types_.pointer(param.type));
  signature.function = module_.addFunction(signature.name, signature.result, types);
  userOverloads_[&signature] = &added;
  return added;
}

// The function that `decl` declares, which may be known already.
UserFunction *Sema::mergeDeclaration(const ast::Decl &decl, UserFunction function) {
  const llvm::StringRef name = decl.name->text;
  if (const Symbol *symbol = lookUp(decl.name, true); !symbol || symbol->kind != Symbol::Function)
    introduce({Symbol::Function, decl.name, decl.range});
  // GLSL ES 1.00, section 8, lets built-ins be overloaded; GLSL ES 3.00, section 6.1, does not.
  if (language_.isEs() && llvm::any_of(builtins_.overloads(name), [&](const Overload *builtin) {
        return language_.version >= 300 || sameParameterTypes(*builtin, function.signature);
      }))
    diags_.report(Diag::RedefinesBuiltin, decl.range, name,
                  language_.version >= 300 ? "redefined or overloaded" : "redefined",
                  language_.name());

  std::vector<UserFunction *> &overloads = overloads_[decl.name];
  const auto found = llvm::find_if(overloads, [&](const UserFunction *each) {
    return sameParameterTypes(each->signature, function.signature);
  });
  const bool hasError = function.signature.result->is(Type::Error) ||
                        llvm::any_of(function.signature.params, [](const BuiltinParam &param) {
                          return param.type->is(Type::Error);
                        });
  if (hasError)
    unreported_.insert(name);
  if (found == overloads.end() || hasError) {
    if (overloads.size() == kMaxOverloads)
      diags_.report(Diag::TooMany, decl.range, kMaxOverloads, "overloads of one function").stop();
    return overloads.emplace_back(&addFunction(std::move(function)));
  }

  UserFunction &earlier = **found;
  const bool sameQualifiers =
      earlier.constAndPrecision == function.constAndPrecision &&
      std::equal(earlier.signature.params.begin(), earlier.signature.params.end(),
                 function.signature.params.begin(),
                 [](const BuiltinParam &a, const BuiltinParam &b) {
                   return a.direction == b.direction && a.memory == b.memory;
                 });
  if (earlier.signature.result != function.signature.result)
    diags_.report(Diag::ResultDiffers, decl.range, name, earlier.signature.result);
  else if (!sameQualifiers)
    diags_.report(Diag::QualifiersDiffer, decl.range, name);
  else if (decl.body ? earlier.isDefined : language_.version == 100 && !earlier.isDefined)
    diags_.report(Diag::Redefinition, decl.range, name);
  else
    return &earlier;
  diags_.note(Diag::PreviousDefinition, earlier.range);
  return &addFunction(std::move(function));
}

void Sema::declareFunction(const ast::Decl &decl) {
  if (!scopes_.isGlobal() && language_.version != 110 && !language_.vulkan)
    diags_.report(Diag::OnlyGlobal, decl.range, describe(AtFunction));
  const Qualifiers qualifiers = readQualifiers(decl.qualifiers);
  UserFunction read = readSignature(decl, qualifiers);
  if (qualifiers.has(Word::Subroutine) && qualifiers.find(Word::Subroutine).items.empty())
    return declareSubroutineType(decl, std::move(read));

  UserFunction &function = *mergeDeclaration(decl, std::move(read));
  associateSubroutine(decl, qualifiers, function);
  if (decl.body)
    defineFunction(decl, function);
  else if (!decl.declarators.empty())
    defineInstruction(decl, function);
}

void Sema::defineFunction(const ast::Decl &decl, UserFunction &function) {
  function.isDefined = true;
  function.range = decl.range;
  function_ = &function;
  sawReturn_ = false;
  ir::Function &code = *function.signature.function;
  code.body = module_.newBlock();
  builder_.moveToEnd(*code.body);

  // Section 4.2.2: the parameters and the body are one scope.
  const Scopes::Nested scope(scopes_);
  const ast::Decl *parameter = decl.members.first;
  for (unsigned i = 0; i < code.params.size(); ++i, parameter = parameter->next) {
    const ast::Declarator &declarator = *parameter->declarators.first;
    const BuiltinParam &param = function.signature.params[i];
    if (!declarator.name) {
      if (!language_.vulkan)
        diags_.report(Diag::UnnamedParameter, declarator.range);
      continue;
    }
    Value *value = code.params[i];
    value->name = module_.save(declarator.name->text);
    if (param.direction == Direction::In && !param.type->isOpaque()) {
      value = builder_.var(param.type, value->name);
      builder_.store(value, code.params[i]);
    }
    Symbol &symbol = introduce({Symbol::Variable, declarator.name, declarator.range, param.type,
                                AtParameter, value, function.constAndPrecision[i + 1].first});
    symbol.memory = param.memory;
    symbol.isUnset = param.direction == Direction::Out && diags_.warnsOf(Diag::ReadBeforeSet);
  }
  unscoped(*decl.body);

  const Type *result = code.type();
  if (!result->is(Type::Void) && !result->is(Type::Error)) {
    if (!sawReturn_ && !unreported_.contains("return"))
      diags_.report(Diag::NoReturn, decl.range, decl.name->text, result);
    checkReturns(decl, *code.body);
    jump(ir::Op::Return, {module_.zero(result)}); // the value is undefined if this is reached
  }
  function_ = nullptr;
  builder_.moveToEnd(globalInitializers_);
}

// Section 6.1.1: not even a static cycle of calls is allowed.
void Sema::checkCallGraph() {
  CallWalk walk{diags_};
  const bool isLibrary = options_.allowLibrary && !module_.entry();
  std::vector<UserFunction::Call> roots = globalCalls_, all;
  for (UserFunction &function : functions_) {
    all.push_back({&function, function.range});
    if ((isLibrary || function.signature.name == "main") && function.isDefined)
      roots.push_back(all.back());
  }
  walk.from(roots, options_.requireMain && !diags_.hasErrors());

  // Code that main cannot reach may call a function without a body. Such code must be removed.
  if (options_.requireMain &&
      llvm::any_of(functions_, [](const UserFunction &each) { return !each.isDefined; })) {
    llvm::DenseSet<const ir::Function *> unreached;
    for (const UserFunction &function : functions_)
      if (!walk.seen.contains(&function))
        unreached.insert(function.signature.function);
    llvm::erase_if(module_.functions,
                   [&](const ir::Function *each) { return unreached.contains(each); });
  }
  walk.from(all, false);
}

} // namespace glslcl::glsl
