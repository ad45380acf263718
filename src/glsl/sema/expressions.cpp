// The walk over expressions, and those that order or skip their operands (chapter 5).
#include "glsl/sema/sema.h"

#include <llvm/Support/SaveAndRestore.h>

namespace glslcl::glsl {
namespace {

// Whether `block` is cheap and has no effects, so that it can run even if its condition is false.
bool isCheap(ir::Block &block) {
  constexpr unsigned kMostInstructions = 12;
  unsigned count = 0;
  for (ir::Inst &inst : block) {
    const auto *global =
        inst.is(ir::Op::Load) ? dyn_cast<ir::Global>(ir::rootOf(inst.operand(0))) : nullptr;
    const bool isShared =
        global && (global->space == ir::Space::StorageBlock || global->space == ir::Space::Shared);
    // The condition may be what keeps an index in range, which --check must see.
    const bool isIndexed = inst.is(ir::Op::Access) && !isa<ir::Constant>(inst.operand(1));
    if (++count > kMostInstructions || isShared || isIndexed ||
        (ir::info(inst.op).effect != ir::Effect::Pure && !inst.is(ir::Op::Load)))
      return false;
  }
  return true;
}

void appendBlock(ir::Block &to, ir::Block &from) {
  to.splice(to.end(), from, from.begin(), from.end());
}

} // namespace

Operand Sema::expression(const ast::Expr &expr) {
  const Nesting nesting(*this, expr.range);
  const llvm::SaveAndRestore<uint32_t> position(builder_.position, expr.range.begin);
  Operand result = nesting ? evaluate(expr) : error();
  result.range = expr.range;
  return result;
}

Operand Sema::evaluate(const ast::Expr &expr) {
  using ast::Expr;
  switch (expr.kind) {
  case Expr::Literal:
    return expr.value ? Operand{expr.value->type(), expr.value} : error();
  case Expr::Identifier:
    return identifier(expr);
  case Expr::Prefix:
    return expr.op == Tok::Increment || expr.op == Tok::Decrement ? step(expr) : unary(expr);
  case Expr::Postfix:
    return step(expr);
  case Expr::Binary:
    return binaryChain(expr);
  case Expr::Assign:
    return assignment(expr);
  case Expr::Conditional:
    return conditional(expr);
  case Expr::Index:
    return index(expr);
  case Expr::Member:
    return member(expr);
  case Expr::Call:
    return isPrint(expr) ? print(expr) : call(expr);
  case Expr::NonUniform: // any index may differ between invocations here
    ++nonConstants_;
    return expression(*expr.left);
  default: // the grammar allows braces only where `initializer` takes them
    return fail(Diag::NotAValue, expr.range, expr.name->text, "a type");
  }
}

Operand Sema::operandFor(Symbol &symbol) {
  if (symbol.type->is(Type::Error))
    return error();
  symbol.isUsed = true;
  specializedUses_ += symbol.isSpecialized;
  if (symbol.block) {
    Operand member = element(operandFor(*symbol.block), symbol.field);
    member.variable = &symbol;
    return member;
  }
  Operand operand{symbol.type, symbol.value, {}, &symbol};
  operand.memory = symbol.memory;
  operand.format = symbol.format;
  if (symbol.type->isUnsizedArray())
    operand.impliedSize = symbol.impliedSizes.data();
  return operand;
}

Operand Sema::identifier(const ast::Expr &expr) {
  Symbol *symbol = lookUp(expr.name);
  if (!symbol)
    symbol = builtinVariable(expr.name, expr.range);
  if (!symbol && expr.name->symbol)
    symbol = expr.name->symbol; // a function, in GLSL 1.10
  if (!symbol) {
    reportUndeclared(expr.name, expr.range, Symbol::Variable);
    return error();
  }
  if (symbol->kind != Symbol::Variable) {
    constexpr const char *kKinds[] = {"", "a type", "a function", "the name of a block",
                                      "a subroutine type"};
    diags_.report(Diag::NotAValue, expr.range, expr.name->text, kKinds[symbol->kind]);
    noteDeclaration(symbol);
    return error();
  }
  nonConstants_ += !llvm::isa_and_nonnull<ir::Constant>(symbol->value);
  return operandFor(*symbol);
}

// Section 5.8. The left side is evaluated first, and only once.
Operand Sema::assignment(const ast::Expr &expr) {
  const Operand target = expression(*expr.left);
  Operand value = rvalue(*expr.right);
  if (value.isError() && target.variable)
    target.variable->isUnset = false;
  if (!checkWritable(target, "assign to") || value.isError())
    return error();
  if (target.type->is(Type::Array) && !require(kArrayValues, expr.opRange, "assigning an array"))
    return error();
  if (expr.op != Tok::Assign) {
    const auto op = static_cast<Tok>(static_cast<int>(expr.op) - static_cast<int>(Tok::StarAssign) +
                                     static_cast<int>(Tok::Star));
    checkQuotient(value, target.type);
    Operand old = target;
    if (language_.vulkan) // its compilers count this as a write alone
      old.memory &= ~ir::WriteOnly;
    value = binary(expr, op, read(old), value);
    value.range = expr.opRange;
  } else {
    target.variable->isUnset = false;
  }
  value = convert(value, target.type, "in an assignment");
  if (!value.isError())
    write(target, value.value);
  return {value.type, value.value};
}

Operand Sema::step(const ast::Expr &expr) {
  const Operand target = expression(*expr.left);
  const bool goesUp = expr.op == Tok::Increment;
  if (!target.isError() && (!target.type->isBasic() || target.type->isBool()))
    return fail(Diag::BadOperand, expr.opRange, spelling(expr.op), target.type);
  if (!checkWritable(target, goesUp ? "increment" : "decrement"))
    return error();
  const Operand before = read(target);
  if (before.isError())
    return error();
  Value *after = arithmetic(goesUp ? ir::Op::Add : ir::Op::Sub, before.value,
                            module_.integer(types_.scalar(target.type->scalar()), 1));
  write(target, after);
  return {target.type, expr.kind == ast::Expr::Prefix ? after : before.value};
}

// Operators group to the left, so a loop down that side takes a sum of any length.
Operand Sema::binaryChain(const ast::Expr &expr) {
  llvm::SmallVector<const ast::Expr *> chain = {&expr};
  while (chain.back()->left->kind == ast::Expr::Binary)
    chain.push_back(chain.back()->left);

  Operand left = expression(*chain.back()->left);
  for (const ast::Expr *each : llvm::reverse(chain)) {
    if (each->op == Tok::Comma) {
      nonConstants_ += language_.atLeast(430, 300); // section 4.3.3
      ++sequences_;
      const Operand right = rvalue(*each->right);
      left = {right.type, right.value};
    } else if (each->op == Tok::AndAnd || each->op == Tok::OrOr) {
      left = logical(*each, read(left));
    } else {
      const Operand first = read(left), second = rvalue(*each->right);
      left = binary(*each, each->op, first, second);
      checkBinary(*each, first, second, left);
    }
    left.range = each->range;
  }
  return left;
}

// Evaluates `expr` into a separate block, which `choose` then puts in place.
Sema::Branch Sema::branch(const ast::Expr &expr) {
  Branch result{module_.newBlock(), error()};
  builder_.within(*result.block, [&] { result.result = rvalue(expr); });
  return result;
}

// Runs one of two branches of the same type, or both if they are cheap and have no effects. `op` is
// the operator that asked for the choice.
ir::Value *Sema::choose(Value *condition, const Branch &onTrue, const Branch &onFalse, Tok op) {
  ir::Block &here = builder_.block();
  if (const std::optional<int64_t> known = ir::constantInt(condition)) {
    const Branch &taken = *known ? onTrue : onFalse;
    appendBlock(here, *taken.block);
    return taken.result.value;
  }
  const Type *type = onTrue.result.type;
  if (type->isScalarOrVector() && isCheap(*onTrue.block) && isCheap(*onFalse.block)) {
    appendBlock(here, *onTrue.block);
    appendBlock(here, *onFalse.block);
    if (op == Tok::Question)
      return builder_.select(condition, onTrue.result.value, onFalse.result.value);
    return op == Tok::AndAnd ? builder_.apply(ir::Op::And, {condition, onTrue.result.value})
                             : builder_.apply(ir::Op::Or, {condition, onFalse.result.value});
  }

  Value *chosen = type->is(Type::Void) ? nullptr : builder_.var(type);
  ir::Inst *inst = builder_.insert(ir::Op::If, types_.voidType(), {condition});
  for (const Branch *each : {&onTrue, &onFalse}) {
    ir::Block &side = inst->block(each == &onTrue ? ir::kThen : ir::kElse);
    appendBlock(side, *each->block);
    if (chosen)
      ir::Builder(module_, side).store(chosen, each->result.value);
  }
  return chosen ? builder_.load(chosen) : inst;
}

Operand Sema::logical(const ast::Expr &expr, const Operand &left) {
  const Branch right = branch(*expr.right);
  if (left.isError() || right.result.isError())
    return error();
  if (left.type != types_.boolean() || right.result.type != left.type)
    return fail(Diag::BadOperands, expr.opRange, spelling(expr.op), left.type, right.result.type,
                "");
  const bool isAnd = expr.op == Tok::AndAnd;
  const Branch settled{module_.newBlock(), {left.type, module_.boolean(!isAnd)}};
  return {left.type, choose(left.value, isAnd ? right : settled, isAnd ? settled : right, expr.op)};
}

Operand Sema::conditional(const ast::Expr &expr) {
  const Operand test = rvalue(*expr.left);
  Value *holds = condition(test);
  Branch onTrue = branch(*expr.right), onFalse = branch(*expr.third);
  const Type *first = onTrue.result.type, *second = onFalse.result.type;
  if (test.type != types_.boolean() || onTrue.result.isError() || onFalse.result.isError())
    return error();
  const Type *type = converts(first, second) ? second : first;
  if (!converts(second, type))
    return fail(Diag::BranchesDiffer, expr.opRange, first, second);
  if (type->containsOpaque())
    return fail(Diag::BadOperand, expr.opRange, "?:", type);
  if (type->is(Type::Array) && !require(kArrayValues, expr.opRange, "choosing between arrays"))
    return error();
  for (Branch *each : {&onTrue, &onFalse})
    builder_.within(*each->block, [&] { each->result = convert(each->result, type, ""); });
  return {type, choose(holds, onTrue, onFalse, Tok::Question)};
}

std::optional<int64_t> Sema::constantInteger(const ast::Expr &expr, const char *what,
                                             const Type **type) {
  // GLSL banned the comma operator from array sizes long before it banned it from other constant
  // expressions.
  auto flaws = [&] { return nonConstants_ + (language_.atLeast(120) ? sequences_ : 0); };
  const uint64_t before = flaws();
  const Operand operand = branch(expr).result;
  if (operand.isError())
    return std::nullopt;
  if (!operand.type->isScalar() || !operand.type->isInteger()) {
    diags_.report(Diag::NotAnInteger, expr.range, what, operand.type);
    return std::nullopt;
  }
  const std::optional<int64_t> value =
      flaws() == before ? ir::constantInt(operand.value) : std::nullopt;
  if (!value)
    diags_.report(Diag::NotConstant, expr.range, what);
  if (type)
    *type = operand.type;
  return value;
}

} // namespace glslcl::glsl
