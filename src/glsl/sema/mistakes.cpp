// The warnings of -Wall that look at one function at a time. Each stays silent about patterns that
// correct shaders often have too.
#include "glsl/sema/sema.h"

namespace glslcl::glsl {
namespace {

// The ways in which control can leave a block, other than by returning.
struct Exits {
  bool atEnd = false, byBreak = false, byContinue = false;
};

Exits exitsOf(ir::Block &block);

Exits exitsOfSwitch(ir::Inst &inst) {
  Exits all{llvm::none_of(inst.blocks(), [](const ir::Block *each) { return each->isDefault; })};
  for (ir::Block *each : inst.blocks()) {
    const Exits exits = exitsOf(*each);
    all.atEnd |= exits.byBreak || (exits.atEnd && each == inst.blocks().back());
    all.byContinue |= exits.byContinue;
  }
  return all;
}

Exits exitsOf(ir::Inst &inst) {
  if (inst.is(ir::Op::Switch))
    return exitsOfSwitch(inst);
  if (inst.is(ir::Op::Loop)) {
    const Exits body = exitsOf(inst.block(ir::kBody));
    const bool endsInStep =
        (body.atEnd || body.byContinue) && exitsOf(inst.block(ir::kStep)).byBreak;
    return {ir::constantInt(inst.block(ir::kHeader).yields()[0]) != 1 || body.byBreak ||
            endsInStep};
  }
  if (!inst.is(ir::Op::If))
    return {ir::info(inst.op).effect != ir::Effect::Jumps, inst.is(ir::Op::Break),
            inst.is(ir::Op::Continue)};
  if (const std::optional<int64_t> known = ir::constantInt(inst.operand(0)))
    return exitsOf(inst.block(*known ? ir::kThen : ir::kElse));
  const Exits a = exitsOf(inst.block(ir::kThen)), b = exitsOf(inst.block(ir::kElse));
  return {a.atEnd || b.atEnd, a.byBreak || b.byBreak, a.byContinue || b.byContinue};
}

Exits exitsOf(ir::Block &block) {
  Exits all{true};
  for (auto inst = block.begin(); inst != block.end() && all.atEnd; ++inst) {
    const Exits exits = exitsOf(*inst);
    all = {exits.atEnd, all.byBreak || exits.byBreak, all.byContinue || exits.byContinue};
  }
  return all;
}

bool isWrittenNumber(const ast::Expr &expr) {
  return expr.kind == ast::Expr::Literal && expr.value && !expr.range.isFromMacro();
}

} // namespace

// In a loop, a conditional read may see a value that a later statement wrote in an earlier
// iteration. Such reads are checked after the loop.
void Sema::checkIsSet(Symbol &variable, SourceRange use) {
  const ir::Block *block = &builder_.block();
  while (block->owner() && block->owner()->is(ir::Op::Loop) &&
         block != &block->owner()->block(ir::kStep))
    block = block->owner()->parent();
  if (inLoop_ && block != function_->signature.function->body) {
    readsInLoop_.emplace_back(&variable, use);
    return;
  }
  variable.isUnset = false;
  diags_.report(Diag::ReadBeforeSet, use, variable.name->text);
  if (variable.site == AtParameter)
    diags_.note(Diag::OutStartsUnset, variable.range);
  else
    noteDeclaration(&variable);
}

void Sema::checkReadsInLoop() {
  for (auto [variable, use] : std::exchange(readsInLoop_, {}))
    if (variable->isUnset)
      checkIsSet(*variable, use);
}

void Sema::checkReturns(const ast::Decl &function, ir::Block &body) {
  const uint32_t end = function.body->range.end;
  if (diags_.warnsOf(Diag::MissingReturn) && !diags_.hasErrors() && exitsOf(body).atEnd)
    diags_.report(Diag::MissingReturn, SourceRange{end - 1, end}, function.name->text);
}

// A macro that expands to nothing leaves its name between the parenthesis and the semicolon.
void Sema::checkEmptyBody(const ast::Stmt &choice) {
  const ast::Stmt &body = *choice.body;
  if (body.kind != ast::Stmt::Expression || body.value || choice.other || body.range.isFromMacro())
    return;
  const llvm::StringRef between = shader_.sources.text({choice.value->range.end, body.range.begin});
  if (between.find_first_not_of(") \t") == llvm::StringRef::npos)
    diags_.report(Diag::EmptyBody, body.range);
}

void Sema::checkBinary(const ast::Expr &expr, const Operand &left, const Operand &right,
                       Operand &result) {
  if (result.isError())
    return;
  checkQuotient(left, right.type);
  checkQuotient(right, left.type);
  if (expr.op == Tok::Slash && result.type->isInteger()) {
    // Dividing by 2 usually rounds down on purpose, and so may a quotient of named constants.
    const std::optional<int64_t> a = ir::constantInt(left.value), b = ir::constantInt(right.value);
    if (a && b)
      result.dropsFraction =
          *b > 0 && *a % *b != 0 &&
          (*a / *b == 0 || (isWrittenNumber(*expr.left) && isWrittenNumber(*expr.right)));
    else
      result.dropsFraction = right.value != module_.integer(right.type, 2);
  }

  const bool zeroIsRight = expr.op == Tok::GreaterEqual || expr.op == Tok::Less;
  if (!zeroIsRight && expr.op != Tok::LessEqual && expr.op != Tok::Greater)
    return;
  const ast::Expr &zero = zeroIsRight ? *expr.right : *expr.left;
  const Operand &other = zeroIsRight ? left : right;
  if (isWrittenNumber(zero) && zero.value->isZero() && other.type->isInteger() &&
      !other.type->isSigned() && !isa<ir::Constant>(other.value))
    diags_.report(Diag::UnsignedComparison, expr.range,
                  expr.op == Tok::GreaterEqual || expr.op == Tok::LessEqual ? "true" : "false");
}

void Sema::checkQuotient(const Operand &operand, const Type *usedAs) {
  if (operand.dropsFraction && usedAs->isFloating())
    diags_.report(Diag::IntegerDivision, operand.range);
}

} // namespace glslcl::glsl
