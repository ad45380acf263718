// The code around the generated grammar: it supplies tokens, builds nodes and recovers from errors.
#pragma once

#include "glsl/grammar.h"
#include "glsl/parse/parse.h"

namespace glslcl::glsl {

class Parser {
public:
  using Terminal = Grammar::token;
  using Terminals = llvm::ArrayRef<Grammar::symbol_kind_type>;

  Parser(Preprocessor &preprocessor, ir::Module &module, Diagnostics &diags,
         llvm::function_ref<void(const ast::Decl &)> consume)
      : finish(consume), preprocessor_(preprocessor), language_(preprocessor.language),
        module_(module), diags_(diags) {}

  // terminals.cpp
  int nextTerminal(Grammar::semantic_type &value, SourceRange &range);

  // recovery.cpp
  void syntaxError(Terminals expected);

  // parser.cpp
  template <class Node>
  Node *make(const Node &node) {
    return new (arena_.Allocate<Node>()) Node(node);
  }
  ast::Expr *operation(ast::Expr::Kind kind, Tok op, SourceRange opRange, SourceRange range,
                       ast::Expr *left, ast::Expr *right = nullptr);
  ast::TypeSpec *asType(const ast::Expr *expr);
  ast::TypeSpec *structure(Name *name, SourceRange range, ast::List<ast::Decl> members,
                           ast::ArraySizes sizes);
  ast::Decl *typed(ast::List<ast::Qualifier> qualifiers, ast::TypeSpec *type, ast::Decl *decl);
  ast::Decl *variable(ast::List<ast::Qualifier> qualifiers, ast::TypeSpec *type,
                      ast::Declarator *declarator);
  ast::Decl *invalid(SourceRange range);
  ast::Stmt *loop(SourceRange range, ast::Stmt *first, ast::Stmt *condition, ast::Expr *step,
                  ast::Stmt *body);

  const llvm::function_ref<void(const ast::Decl &)> finish;

private:
  // What an open bracket belongs to.
  enum class Bracket : uint8_t { Plain, Layout, ForHeader, Initializer, Body };

  void advance();
  void trackBrackets();
  bool followsBareType() const;
  int wordTerminal(Grammar::semantic_type &value);
  ir::Constant *integerLiteral();
  ir::Constant *realLiteral();
  void require(const Availability &feature, llvm::StringRef what);

  void reportSyntaxError(Terminals expected);
  bool reportUnavailableWord();
  bool reportUnclosedBrace(Terminals expected);
  void skipStatement();

  Preprocessor &preprocessor_;
  const Language &language_;
  ir::Module &module_;
  Diagnostics &diags_;
  llvm::BumpPtrAllocator arena_;

  Token token_, previous_, beforePrevious_;
  std::vector<Bracket> brackets_; // open before token_
  // The same for braces alone, which recovery leaves as they are.
  struct Brace {
    SourceRange range;
    bool isOfStruct;
  };
  std::vector<Brace> braces_;
  bool closedStruct_ = false; // with the latest brace
  bool repeatsToken_ = false;
  bool mustResume_ = false;
  uint32_t lastErrorAt_ = 0;
};

} // namespace glslcl::glsl
