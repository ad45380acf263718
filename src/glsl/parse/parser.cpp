// Builds the syntax nodes that are too complex for a one-line action in the grammar.
#include "glsl/parse/parser.h"

namespace glslcl::glsl {

ast::Expr *Parser::operation(ast::Expr::Kind kind, Tok op, SourceRange opRange, SourceRange range,
                             ast::Expr *left, ast::Expr *right) {
  return make(ast::Expr{kind, op, false, range, opRange, left, right});
}

// Reports an error and returns null unless `expr` is a name, perhaps followed by array sizes.
ast::TypeSpec *Parser::asType(const ast::Expr *expr) {
  const uint32_t end = expr->range.end;
  ast::ArraySize *sizes = nullptr;
  for (; expr->kind == ast::Expr::Index && !expr->isParenthesized; expr = expr->left)
    sizes = make(ast::ArraySize{expr->right, expr->opRange, sizes});
  const bool isBuiltin = expr->kind == ast::Expr::TypeName;
  if ((isBuiltin || expr->kind == ast::Expr::Identifier) && !expr->isParenthesized)
    return make(ast::TypeSpec{expr->range, expr->name, isBuiltin, nullptr, {sizes, nullptr}});
  diags_.report(Diag::Expected, SourceRange{end, end}, "';' after the expression");
  return nullptr;
}

ast::TypeSpec *Parser::structure(Name *name, SourceRange range, ast::List<ast::Decl> members,
                                 ast::ArraySizes sizes) {
  ast::Decl *decl =
      make(ast::Decl{.kind = ast::Decl::Struct, .range = range, .name = name, .members = members});
  return make(ast::TypeSpec{range, name, false, decl, sizes});
}

ast::Decl *Parser::typed(ast::List<ast::Qualifier> qualifiers, ast::TypeSpec *type,
                         ast::Decl *decl) {
  if (!type)
    return invalid(decl->range);
  decl->qualifiers = qualifiers;
  decl->type = type;
  return decl;
}

ast::Decl *Parser::variable(ast::List<ast::Qualifier> qualifiers, ast::TypeSpec *type,
                            ast::Declarator *declarator) {
  return typed(qualifiers, type,
               make(ast::Decl{
                   ast::Decl::Variables, declarator->range, {}, nullptr, ast::listOf(declarator)}));
}

ast::Decl *Parser::invalid(SourceRange range) { return make(ast::Decl{ast::Decl::Invalid, range}); }

ast::Stmt *Parser::loop(SourceRange range, ast::Stmt *first, ast::Stmt *condition, ast::Expr *step,
                        ast::Stmt *body) {
  condition->range = range;
  condition->other = first;
  condition->step = step;
  condition->body = body;
  return condition;
}

bool parse(Preprocessor &preprocessor, ir::Module &module, Diagnostics &diags,
           llvm::function_ref<void(const ast::Decl &)> consume) {
  Parser parser(preprocessor, module, diags, consume);
  return Grammar(parser).parse() == 0;
}

} // namespace glslcl::glsl
