// Folding helpers over the IR's builder, and the cache of helper functions.
#include "opencl/lower/code.h"

#include "glsl/ir/pinned.h"

#include "opencl/interface/fields.h"

#include <llvm/ADT/StringExtras.h>

namespace glslcl::opencl {

bool isZero(const Value *value) {
  const auto *constant = llvm::dyn_cast<ir::Constant>(value);
  return constant && constant->isZero();
}

void replaceByResult(ir::Inst &inst, Value *result) {
  if (result)
    inst.replaceAndRemove(result);
  else
    inst.remove();
}

Expr Code::named(llvm::StringRef name, Value *value) {
  if (llvm::isa<ir::Inst>(value) && value->name.empty())
    value->name = module.save(name);
  return {*this, value};
}

Expr Code::unlessZero(Op op, Value *a, Value *b) {
  if (isZero(a) || isZero(b))
    return {*this, isZero(a) ? b : a};
  return {*this, apply(op, {a, b})};
}

Expr Code::shift(Op op, Value *value, Value *count) {
  return {*this, isZero(count) ? value : apply(op, {value, count})};
}

Expr Code::times(Value *a, Value *b) {
  if (isZero(a) || ir::constantInt(b) == 1)
    return {*this, a};
  if (isZero(b) || ir::constantInt(a) == 1)
    return {*this, b};
  return {*this, apply(Op::Mul, {a, b})};
}

Expr Code::both(Value *a, Value *b) {
  if (llvm::isa<ir::Constant>(a))
    return {*this, isZero(a) ? a : b};
  if (llvm::isa<ir::Constant>(b))
    return {*this, isZero(b) ? b : a};
  return {*this, apply(Op::And, {a, b})};
}

Expr Code::choose(Value *condition, llvm::function_ref<Value *()> onTrue,
                  llvm::function_ref<Value *()> onFalse) {
  if (std::optional<int64_t> known = ir::constantInt(condition))
    return {*this, *known ? onTrue() : onFalse()};
  Value *chosen = onTrue();
  return {*this, select(condition, chosen, onFalse())};
}

// A binary search, which keeps the nesting shallow however many numbers there are.
Value *Code::dispatch(Value *selector, llvm::ArrayRef<uint32_t> numbers,
                      llvm::function_ref<Value *(uint32_t)> build) {
  if (numbers.size() == 1)
    return build(numbers[0]);
  auto among = [&](llvm::ArrayRef<uint32_t> some) {
    Value *result = dispatch(selector, some, build);
    return result ? Values{result} : Values{};
  };
  size_t half = numbers.size() / 2;
  Values results =
      ifValues((*this)(selector) < numbers[half], [&] { return among(numbers.take_front(half)); },
               [&] { return among(numbers.drop_front(half)); });
  return results.empty() ? nullptr : results[0];
}

Expr Code::generate(unsigned count, llvm::function_ref<Value *(unsigned)> component) {
  Values components;
  for (unsigned i = 0; i < count; ++i)
    components.push_back(component(i));
  return {*this, vector(components)};
}

Expr Code::head(Value *vector, unsigned count) {
  static constexpr unsigned kInOrder[] = {0, 1, 2, 3};
  return {*this, swizzle(vector, llvm::ArrayRef<unsigned>(kInOrder, count))};
}

Expr Code::padded(Value *vector) {
  Expr given(*this, vector);
  unsigned count = given.type()->count();
  if (count == 4)
    return given;
  return generate(4, [&](unsigned i) { return i < count ? given[i] : given.with(int(i == 3)); });
}

Value *Code::fromWords(const Type *type, llvm::function_ref<Value *(unsigned, Scalar)> word) {
  if (type->isOpaque())
    return handle(type, word(0, Scalar::Uint));
  if (type->isBool())
    return notEqual((*this)(word(0, Scalar::Uint)), 0);
  if (ir::bytesOf(type->scalar()) == 8)
    return emit(Op::Bitcast, type,
                {generate(2, [&](unsigned i) { return word(i, Scalar::Uint); })});
  return word(0, type->scalar());
}

Values Code::toWords(Value *value) {
  const Type *type = value->type();
  if (type->isOpaque())
    return {numberOf(value)};
  if (ir::bytesOf(type->scalar()) == 8)
    return elements(emit(Op::Bitcast, types().vector(Scalar::Uint, 2), {value}));
  return {type->isBool() ? convert(value, Scalar::Uint) : value};
}

Expr Code::numberOf(Value *handle) {
  if (auto *constant = llvm::dyn_cast<ir::Constant>(handle))
    return u32(constant->bits());
  if (ir::Inst *cast = ir::match(handle, Op::Bitcast))
    return {*this, cast->operand(0)};
  return {*this, insert(Op::Bitcast, types().u32(), {handle})};
}

Value *Helpers::call(Code &code, const llvm::Twine &name, const llvm::Twine &variant,
                     Inlining inlining, llvm::ArrayRef<Argument> arguments, Body body) {
  std::string key = (name + " " + variant + (code.pins ? " pinned" : "")).str();
  Values given;
  for (const Argument &argument : arguments) {
    key += ',';
    if (argument.value)
      key += given.emplace_back(argument.value)->type()->name();
  }
  ir::Function *function = functions_.lookup(key);
  if (!function) {
    function = code.module.addFunction(asIdentifier(name.str()), code.types().voidType(), {});
    functions_[key] = function;
    function->neverInline = inlining == Inlining::Never;
    function->body = code.module.newBlock();
    Values params(arguments.size());
    for (auto [param, argument] : llvm::zip(params, arguments)) {
      if (!argument.value)
        continue;
      param = function->params.emplace_back(code.module.newParam(argument.value->type()));
      param->name = code.module.save(argument.name);
    }
    code.within(*function->body, [&] {
      if (Value *result = body(params)) {
        function->setType(result->type());
        code.jump(Op::Return, {result});
      }
    });
    if (code.pins)
      ir::walk(*function->body, [](ir::Inst &inst) { pin(inst, true); });
  }
  Value *result = code.call(function, given);
  return function->type()->is(Type::Void) ? nullptr : result;
}

} // namespace glslcl::opencl
