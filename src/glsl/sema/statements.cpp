// Statements (sections 6.2 to 6.4).
#include "glsl/sema/sema.h"

#include <llvm/Support/SaveAndRestore.h>

namespace glslcl::glsl {

using ast::Stmt;
using ir::Op;

// Code after a jump is still checked, but is emitted into a detached block.
void Sema::jump(Op op, llvm::ArrayRef<Value *> operands) {
  builder_.jump(op, operands);
  builder_.moveToEnd(*module_.newBlock());
}

void Sema::statement(const Stmt &stmt) {
  const Nesting nesting(*this, stmt.range);
  if (!nesting)
    return;
  const llvm::SaveAndRestore<uint32_t> position(builder_.position, stmt.range.begin);
  const uint64_t hints = stmt.attributes.empty() ? 0 : readAttributes(stmt);
  switch (stmt.kind) {
  case Stmt::Expression:
    if (stmt.value && !typeNamedBy(*stmt.value)) // `float;` declares nothing, and is allowed
      expression(*stmt.value);
    return;
  case Stmt::Declaration:
    return declare(*stmt.decl);
  case Stmt::Compound:
    return scoped(stmt);
  case Stmt::If:
    return ifStatement(stmt);
  case Stmt::Switch:
    return switchStatement(stmt);
  case Stmt::Label:
    diags_.report(Diag::MisplacedLabel, stmt.range, stmt.value ? "case" : "default");
    return;
  case Stmt::Loop:
  case Stmt::DoWhile:
    loopStatement(stmt, hints);
    if (!inLoop_)
      checkReadsInLoop();
    return;
  case Stmt::Break:
    if (!inLoop_ && !inSwitch_)
      diags_.report(Diag::MisplacedJump, stmt.range, "break", "a loop or a switch");
    return jump(Op::Break);
  case Stmt::Continue:
    if (!inLoop_)
      diags_.report(Diag::MisplacedJump, stmt.range, "continue", "a loop");
    return jump(Op::Continue);
  case Stmt::Discard:
    if (language_.stage != Stage::Fragment)
      diags_.report(Diag::MisplacedJump, stmt.range, "discard", "a fragment shader");
    return jump(Op::Discard);
  case Stmt::Demote:
    if (language_.stage != Stage::Fragment)
      diags_.report(Diag::MisplacedJump, stmt.range, "demote", "a fragment shader");
    builder_.insert(Op::Demote, types_.voidType(), {});
    return;
  case Stmt::Return:
    return returnStatement(stmt);
  }
}

void Sema::unscoped(const Stmt &stmt) {
  const llvm::SaveAndRestore<ir::Inst *> hoisting(hoistBefore_, nullptr);
  if (stmt.kind != Stmt::Compound)
    return statement(stmt);
  for (const Stmt &each : stmt.statements())
    statement(each);
}

void Sema::scoped(const Stmt &stmt) {
  const Scopes::Nested scope(scopes_);
  unscoped(stmt);
}

ir::Value *Sema::condition(const Operand &operand) {
  if (operand.type == types_.boolean())
    return operand.value;
  if (!operand.isError())
    diags_.report(Diag::ConditionNotBool, operand.range, operand.type);
  return module_.boolean(false);
}

// Emits `else if` links as nested ifs, up to a depth. If more remain, returns the first of them and
// leaves the builder where they would go.
const Stmt *Sema::ifChain(const Stmt &first) {
  constexpr unsigned kLinksPerChain = 64;
  const llvm::SaveAndRestore<unsigned> depth(depth_);
  const Stmt *link = &first;
  for (unsigned i = 0; link && link->kind == Stmt::If; link = link->other, ++i, ++depth_) {
    if (i == kLinksPerChain)
      return link;
    if (i != 0 && !link->attributes.empty())
      readAttributes(*link);
    ir::Inst *inst = builder_.insert(Op::If, types_.voidType(), {condition(rvalue(*link->value))});
    builder_.moveToEnd(inst->block(ir::kThen));
    checkEmptyBody(*link);
    scoped(*link->body);
    builder_.moveToEnd(inst->block(ir::kElse));
  }
  if (link)
    scoped(*link);
  return nullptr;
}

// A long `else if` chain is split into pieces, each guarded by a flag, so that neither the IR nor
// this walk nests deeply.
void Sema::ifStatement(const Stmt &stmt) {
  unsigned links = 0;
  for (const Stmt *link = stmt.other; link && link->kind == Stmt::If; link = link->other)
    ++links;
  if (links > kMaxElseIfs) {
    diags_.report(Diag::TooMany, stmt.value->range, kMaxElseIfs, "'else if's in one chain").stop();
    return;
  }
  ir::Block &outer = builder_.block();
  for (const Stmt *rest = ifChain(stmt); rest && !diags_.isStopped(); rest = ifChain(*rest)) {
    Value *goesOn = ir::Builder(module_, outer.back()).var(types_.boolean(), "otherwise");
    builder_.store(goesOn, module_.boolean(true));
    builder_.moveToEnd(outer);
    builder_.moveToEnd(
        builder_.insert(Op::If, types_.voidType(), {builder_.load(goesOn)})->block(ir::kThen));
  }
  builder_.moveToEnd(outer);
}

ir::Value *Sema::loopCondition(const Stmt &stmt) {
  if (!stmt.decl)
    return stmt.value ? condition(rvalue(*stmt.value)) : module_.boolean(true);
  declare(*stmt.decl);
  const ast::Declarator *declarator = stmt.decl->declarators.first;
  Symbol *symbol = declarator ? lookUp(declarator->name) : nullptr;
  Operand declared = symbol && symbol->kind == Symbol::Variable ? operandFor(*symbol) : error();
  declared.range = stmt.decl->range;
  return condition(read(declared));
}

// Section 6.3: the body of `for` and `while` shares the scope of their headers.
void Sema::loopStatement(const Stmt &stmt, uint64_t hints) {
  const Scopes::Nested scope(scopes_);
  const llvm::SaveAndRestore<ir::Inst *> hoisting(hoistBefore_, nullptr);
  const llvm::SaveAndRestore<bool> inLoop(inLoop_, true);
  if (stmt.other)
    statement(*stmt.other);
  ir::Inst *loop = builder_.insert(Op::Loop, types_.voidType(), {}, hints);
  const bool testsFirst = stmt.kind == Stmt::Loop;
  builder_.within(loop->block(ir::kHeader), [&] {
    builder_.jump(Op::Yield, {testsFirst ? loopCondition(stmt) : module_.boolean(true)});
  });
  if (stmt.step)
    builder_.within(loop->block(ir::kStep), [&] { expression(*stmt.step); });
  builder_.within(loop->block(ir::kBody),
                  [&] { testsFirst ? unscoped(*stmt.body) : scoped(*stmt.body); });
  if (!testsFirst)
    builder_.within(loop->block(ir::kStep), [&] {
      builder_.ifThen(builder_.apply(Op::Not, {condition(rvalue(*stmt.value))}),
                      [&] { builder_.jump(Op::Break); });
    });
}

std::optional<uint32_t> Sema::caseLabel(const ast::Expr &expr, const Operand &selector) {
  const Type *type = nullptr;
  const std::optional<int64_t> value = constantInteger(expr, "a case label", &type);
  if (!value)
    return std::nullopt;
  if (!selector.isError() && type != selector.type && !converts(ir::Scalar::Int, ir::Scalar::Uint))
    diags_.report(Diag::LabelType, expr.range, type, selector.type);
  return static_cast<uint32_t>(*value);
}

// Adds the label to `block`. `seen` holds the earlier ones, with `default` as -1.
void Sema::addLabel(const Stmt &label, const Operand &selector, ir::Block &block,
                    std::map<int64_t, SourceRange> &seen) {
  std::optional<uint32_t> value;
  if (label.value && !(value = caseLabel(*label.value, selector)))
    return;
  const auto [earlier, isNew] = seen.try_emplace(value ? int64_t{*value} : -1, label.range);
  if (!isNew)
    diags_.report(Diag::DuplicateLabel, label.range, value ? "case" : "default")
        .note(Diag::PreviousDefinition, earlier->second);
  else if (value)
    block.labels.push_back(*value);
  else
    block.isDefault = true;
}

void Sema::switchStatement(const Stmt &stmt) {
  Operand selector = rvalue(*stmt.value);
  if (!selector.isError() && !(selector.type->isScalar() && selector.type->isInteger()))
    selector = fail(Diag::NotAnInteger, selector.range, "the value of a switch", selector.type);
  if (!selector.isError() && ir::isSized(selector.type->scalar()))
    selector = convert(selector, selector.type->isSigned() ? types_.i32() : types_.u32(),
                       "for the value of a switch");
  const Stmt *first = stmt.body->body;
  if (!first)
    return;
  if (first->kind != Stmt::Label && !(first->decl && first->decl->kind == ast::Decl::Invalid))
    diags_.report(Diag::StatementBeforeLabel, first->range);

  ir::Block &outer = builder_.block();
  ir::Inst *inst = builder_.insert(Op::Switch, types_.voidType(),
                                   {selector.isError() ? module_.i32(0) : selector.value});
  const Scopes::Nested scope(scopes_);
  const llvm::SaveAndRestore<ir::Inst *> hoisting(hoistBefore_, inst);
  const llvm::SaveAndRestore<bool> inSwitch(inSwitch_, true);
  std::map<int64_t, SourceRange> seen;
  const Stmt *previous = nullptr;
  for (const Stmt &each : stmt.body->statements()) {
    if (each.kind != Stmt::Label) {
      statement(each);
    } else {
      if (!previous || previous->kind != Stmt::Label)
        builder_.moveToEnd(*module_.newBlock(inst));
      addLabel(each, selector, builder_.block(), seen);
    }
    previous = &each;
  }
  if (previous->kind == Stmt::Label)
    diags_.report(Diag::LabelAtEnd, previous->range);
  builder_.moveToEnd(outer);
}

void Sema::returnStatement(const Stmt &stmt) {
  sawReturn_ = true;
  const Overload &signature = function_->signature;
  Operand value = stmt.value ? rvalue(*stmt.value) : Operand{types_.voidType()};
  if (value.isError() || signature.result->is(Type::Error))
    return;
  if (signature.result->is(Type::Void) == (stmt.value != nullptr)) {
    diags_.report(stmt.value ? Diag::ReturnsValue : Diag::ReturnsNoValue, stmt.range,
                  signature.name, signature.result);
    return;
  }
  if (!stmt.value)
    return jump(Op::Return);

  constexpr Availability kConverted =
      since(420, 0,
            {Extension::ARB_shading_language_420pack, Extension::EXT_shader_implicit_conversions});
  if (value.type != signature.result && converts(value.type, signature.result))
    require(kConverted, value.range,
            "converting '" + value.type->name() + "' to '" + signature.result->name() +
                "' in a return statement");
  value = convert(value, signature.result, "in a return statement");
  if (!value.isError())
    jump(Op::Return, {value.value});
}

} // namespace glslcl::glsl
