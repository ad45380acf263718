// Calls: what each argument must be, and copying in and out (section 6.1.1).
#include "glsl/ir/evaluate.h"
#include "glsl/sema/sema.h"

#include <llvm/Support/MathExtras.h>

#include <bit>

namespace glslcl::glsl {
namespace {

// The first component of `constant` that lies outside low..high.
std::optional<int64_t> firstOutside(ir::Module &module, const ir::Constant *constant, int low,
                                    int high) {
  if (constant->type()->isScalar())
    return constant->asInt() < low || constant->asInt() > high ? std::optional(constant->asInt())
                                                               : std::nullopt;
  for (unsigned i = 0; i < constant->type()->count(); ++i)
    if (const std::optional<int64_t> found =
            firstOutside(module, module.element(constant, i), low, high))
      return found;
  return std::nullopt;
}

std::string argumentName(const Overload &overload, const BuiltinParam &param) {
  return ("the argument '" + param.name + "' of '" + overload.name + "'").str();
}

} // namespace

// Empty if one is wrong.
std::optional<Sema::Arguments> Sema::evaluateArguments(const ast::Expr &expr) {
  Arguments arguments;
  const ast::Expr *first = expr.right;
  if (first && !first->next && first->kind == ast::Expr::TypeName &&
      first->name->type->is(Type::Void))
    return arguments; // f(void)
  ir::Block &block = builder_.block();
  for (const ast::Expr &argument : expr.arguments())
    arguments.push_back({expression(argument), block.empty() ? nullptr : &block.back()});
  if (llvm::any_of(arguments, [](const Argument &each) { return each.isError(); }))
    return std::nullopt;
  return arguments;
}

Operand Sema::call(const ast::Expr &expr) {
  const ast::Expr &callee = *expr.left;
  if (callee.kind == ast::Expr::Member)
    return length(expr);
  if (const Type *type = typeNamedBy(callee))
    return construct(type, expr);

  const bool isName = callee.kind == ast::Expr::Identifier && !callee.isParenthesized;
  const Symbol *symbol = isName ? lookUp(callee.name, true) : nullptr;
  if (!isName || (symbol && symbol->kind != Symbol::Function))
    return callSubroutine(expr, expression(callee));

  const Candidates candidates = candidatesFor(callee.name);
  if (candidates.empty() && language_.vulkan && callee.name->text == "subpassLoad")
    return subpassLoad(expr);
  if (candidates.empty() && callee.name->symbol)
    return callSubroutine(expr, expression(callee));
  if (candidates.empty())
    reportUndeclared(callee.name, callee.range, Symbol::Function);
  std::optional<Arguments> arguments = evaluateArguments(expr);
  const Overload *overload =
      arguments && !candidates.empty() ? chooseOverload(expr, candidates, *arguments) : nullptr;
  return overload ? emitCall(expr, *overload, *arguments) : error();
}

Operand Sema::callSubroutine(const ast::Expr &expr, const Operand &uniform) {
  if (uniform.isError())
    return error();
  if (!uniform.variable || !uniform.variable->dispatcher || !uniform.type->isScalar()) {
    diags_.report(Diag::NotCallable, uniform.range, uniform.type);
    noteDeclaration(uniform.variable);
    return error();
  }
  markUse(uniform, &GlobalInfo::isRead);
  Value *index = builder_.load(uniform.value);
  std::optional<Arguments> arguments = evaluateArguments(expr);
  const Overload *overload =
      arguments ? chooseOverload(expr, {&uniform.variable->dispatcher->signature}, *arguments)
                : nullptr;
  return overload ? emitCall(expr, *overload, *arguments, index) : error();
}

// Sections 4.10 and 8.12. An image may gain memory qualifiers in a call, but not lose them.
bool Sema::checkImageArgument(const Overload &overload, const BuiltinParam &param,
                              const Operand &argument) {
  const Symbol &image = *argument.variable;
  const llvm::StringRef name = image.name->text;
  // GL_ARB_shader_image_load_store has no exception for `restrict`.
  const unsigned lost =
      argument.memory & ~param.memory & ~(language_.atLeast(420, 310) ? ir::Restrict : 0);
  if (lost != 0) {
    const llvm::StringRef word =
        spelling(static_cast<Word>(static_cast<int>(Word::Coherent) + std::countr_zero(lost)));
    if (userOverloads_.count(&overload))
      diags_.report(Diag::QualifierLost, argument.range, name, word, overload.name);
    else
      diags_.report(Diag::ImageAccess, argument.range, overload.name,
                    (lost & ir::ReadOnly) ? "writes to" : "reads from", name, word);
    diags_.note(Diag::QualifierHere, image.range, name, word);
    return false;
  }
  const ir::Format *format = argument.format;
  if (param.rule == BuiltinParam::AtomicImage && format &&
      (format->channels() != 1 || format->bytes() != ir::bytesOf(format->scalar()))) {
    diags_
        .report(Diag::AtomicFormat, argument.range, overload.name,
                ir::atomicFormat(argument.type->scalar()).name, name, format->name)
        .note(Diag::QualifierHere, image.range, name, format->name);
    return false;
  }
  return true;
}

bool Sema::checkConstantArgument(const Overload &overload, const BuiltinParam &param,
                                 const Operand &argument) {
  const auto *constant = dyn_cast<ir::Constant>(argument.value);
  if (param.rule == BuiltinParam::GatherOffset && language_.has(kGpuShader5))
    return true;
  if (!constant)
    diags_.report(Diag::NotConstant, argument.range, argumentName(overload, param));
  else if (const std::optional<int64_t> outside =
               firstOutside(module_, constant, param.low, param.high))
    diags_.report(Diag::OutOfRange, argument.range, argumentName(overload, param), *outside,
                  param.low, param.high);
  else
    return true;
  return false;
}

bool Sema::checkArgument(const Overload &overload, const BuiltinParam &param,
                         const Operand &argument) {
  const Symbol *variable = argument.variable;
  const Sites site = variable && argument.isPlace() ? variable->site : 0;
  auto mustBe = [&](const char *what) {
    diags_.report(Diag::ArgumentMustBe, argument.range, argumentName(overload, param), what);
    noteDeclaration(variable);
    return false;
  };
  switch (param.rule) {
  case BuiltinParam::Constant:
  case BuiltinParam::GatherOffset:
    return checkConstantArgument(overload, param, argument);
  case BuiltinParam::PowerOfTwo: {
    const int64_t number = ir::constantInt(argument.value).value_or(0);
    return (number > 0 && llvm::isPowerOf2_64(number)) || mustBe("a constant power of two");
  }
  case BuiltinParam::Memory: // section 8.11
    if (!(site & (AtBufferBlock | AtBufferMember | AtShared)))
      return mustBe("a buffer or shared variable");
    if ((argument.memory & ~param.memory & ir::WriteOnly) && !language_.vulkan)
      return mustBe("readable, and this is writeonly");
    return (param.memory & ir::ReadOnly) || checkWritable(argument, "update");
  case BuiltinParam::Interpolant: // section 8.13.2
    if (!(site & (AtVaryingInput | AtInputBlock | AtInputMember)))
      return mustBe("a shader input");
    return !argument.isSwizzled || require(since(440), argument.range, "interpolating a swizzle");
  default:
    break;
  }
  if (variable && argument.type->withoutArrays()->is(Type::Image))
    return checkImageArgument(overload, param, argument);
  return param.direction == Direction::In || checkWritable(argument, "let the call write to");
}

// Reads each place right after its own evaluation, before a later argument can change it.
bool Sema::readArguments(const Overload &overload, Arguments &arguments, ir::Values &values) {
  ir::Block &block = builder_.block();
  llvm::SmallVector<ir::Block::iterator, 4> positions;
  for (const Argument &argument : arguments)
    positions.push_back(argument.after ? std::next(argument.after->getIterator()) : block.begin());

  bool isValid = true;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const BuiltinParam &param = overload.params[i];
    const Operand &argument = arguments[i];
    Operand value = checkArgument(overload, param, argument) ? argument : error();
    builder_.moveTo(block, positions[i]);
    if (param.direction != Direction::In && argument.variable)
      argument.variable->isUnset = false;
    if (param.rule == BuiltinParam::Memory) {
      markUse(argument, &GlobalInfo::isRead);
      markUse(argument, &GlobalInfo::isWritten);
    } else if (param.direction != Direction::Out) {
      value = convert(read(value), param.type, "");
    }
    isValid &= !value.isError();
    values.push_back(value.value);
  }
  builder_.moveToEnd(block);
  return isValid;
}

// `index` selects a subroutine.
Operand Sema::emitCall(const ast::Expr &expr, const Overload &overload, Arguments &arguments,
                       Value *index) {
  constexpr unsigned kFoldedCallCost = 64;
  ir::Values values;
  if (!readArguments(overload, arguments, values) || overload.result->is(Type::Error))
    return error();
  UserFunction *user = userOverloads_.lookup(&overload);
  if (user)
    (function_ ? function_->calls : globalCalls_).push_back({user, expr.left->range});
  else if (language_.stage == Stage::TessControl && overload.name == "barrier")
    checkPatchBarrier(expr.left->range);
  for (const Availability &gate : overload.gates)
    noteUse_(gate, expr.left->range);
  if (overload.isExpanded) {
    ++nonConstants_;
    Value *result = builtins_.expand(overload, builder_.block(), values);
    return {overload.result, result};
  }
  ir::Function *callee = user ? overload.function : builtins_.define(overload);

  // Section 4.3.3. GLSL 1.10 has no calls in constant expressions.
  nonConstants_ += !overload.isConstant || language_.version == 110;
  if (overload.isConstant)
    if (Value *folded = ir::evaluateCall(module_, *callee, values))
      return expand(kFoldedCallCost, expr.range) ? Operand{overload.result, folded} : error();

  llvm::SmallVector<size_t> outputs;
  for (size_t i = 0; i < values.size(); ++i) {
    const BuiltinParam &param = overload.params[i];
    if (param.direction == Direction::In || param.rule == BuiltinParam::Memory)
      continue;
    Value *initial = std::exchange(values[i], builder_.var(param.type));
    if (param.direction == Direction::InOut)
      builder_.store(values[i], initial);
    outputs.push_back(i);
  }
  ir::Values operands(index ? 1 : 0, index);
  operands.append(values);
  Value *result = builder_.call(callee, operands);
  for (size_t i : outputs)
    write(
        arguments[i],
        convert({overload.params[i].type, builder_.load(values[i])}, arguments[i].type, "").value);
  return {overload.result, result};
}

} // namespace glslcl::glsl
