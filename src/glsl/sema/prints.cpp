// debugPrintfEXT, the one function that takes a string (GL_EXT_debug_printf).
#include "glsl/sema/sema.h"
#include "glsl/source/print_calls.h"

namespace glslcl::glsl {

// The parser hands over the format as an identifier, with its quotes.
bool Sema::isPrint(const ast::Expr &call) {
  const ast::Expr *first = call.right;
  return first && first->kind == ast::Expr::Identifier && first->name->text.front() == '"';
}

Operand Sema::print(const ast::Expr &call) {
  bool isValid =
      require(since(0, 0, {Extension::EXT_debug_printf}), call.left->range, "'debugPrintfEXT'");
  ir::Values values;
  llvm::SmallVector<const Type *> types;
  for (const ast::Expr *each = call.right->next; each; each = each->next) {
    Operand argument = rvalue(*each);
    if (!argument.isError() && !argument.type->isScalarOrVector())
      argument =
          fail(Diag::ArgumentMustBe, each->range, "a value to print", "a scalar or a vector");
    isValid &= !argument.isError();
    values.push_back(argument.value);
    types.push_back(argument.type);
  }
  if (!isValid)
    return error();
  ir::Function *empty = module_.addFunction((kPrintFunction + call.right->name->text).str(),
                                            types_.voidType(), types);
  empty->isBuiltin = true;
  empty->body = module_.newBlock();
  ++nonConstants_;
  return {types_.voidType(), builder_.call(empty, values)};
}

} // namespace glslcl::glsl
