/* The grammar of GLSL 4.60, chapter 9, and of every earlier version: sema applies the gates.
 *
 * The parser does not know which identifiers name types. Inside a function, a declaration without
 * qualifiers therefore starts as an expression, and an identifier after it shows what it was. */

%require "3.6"
%language "c++"
%expect 0
%locations
%define api.namespace {glslcl::glsl}
%define api.parser.class {Grammar}
%define api.location.type {SourceRange}
%define api.token.raw
%define parse.error custom
%param {Parser &p}

%code requires {
#include "glsl/parse/ast.h"

namespace glslcl::glsl {
class Parser;
}
}

%code {
#include "glsl/parse/parser.h"

using namespace glslcl::glsl::ast;

#define yylex(VALUE, RANGE, PARSER) (PARSER).nextTerminal(*(VALUE), *(RANGE))
}

/* Bison counts errors in a variable that nothing reads, which newer compilers warn of. */
%initial-action { static_cast<void>(yynerrs_); }

%union {
  Tok op;
  Word word;
  Name *name;
  ast::Expr *expr;
  ast::List<ast::Expr> exprs;
  ast::ArraySizes sizes;
  ast::Declarator *declarator;
  ast::List<ast::Declarator> declarators;
  ast::Qualifier *qualifier;
  ast::List<ast::Qualifier> qualifiers;
  ast::TypeSpec *type;
  ast::Decl *decl;
  ast::List<ast::Decl> decls;
  ast::Stmt *stmt;
  ast::List<ast::Stmt> stmts;
}

%token <name> IDENTIFIER TYPE_NAME
%token <expr> LITERAL
%token <word> QUALIFIER
%token <op> STEP NOT MULTIPLICATIVE ADDITIVE SHIFT RELATIONAL EQUALITY BIT_AND BIT_XOR BIT_OR
%token <op> LOGICAL_AND LOGICAL_XOR LOGICAL_OR COMPOUND_ASSIGN
%token LEFT_PAREN "(" RIGHT_PAREN ")" LEFT_BRACKET "[" RIGHT_BRACKET "]" LEFT_BRACE "{"
%token RIGHT_BRACE "}" DOT "." COMMA "," COLON ":" SEMICOLON ";" QUESTION "?" ASSIGN "="
%token LAYOUT SUBROUTINE NONUNIFORM BREAK CASE CONTINUE DEFAULT DEMOTE DISCARD DO ELSE FOR IF
%token PRECISION RETURN STRUCT SWITCH WHILE SPIRV_INSTRUCTION STRING
/* After an error the parser skips to the end of the statement, and then sends this. */
%token RESUME

%precedence NO_ELSE
%precedence ELSE
%left LOGICAL_OR
%left LOGICAL_XOR
%left LOGICAL_AND
%left BIT_OR
%left BIT_XOR
%left BIT_AND
%left EQUALITY
%left RELATIONAL
%left SHIFT
%left ADDITIVE
%left MULTIPLICATIVE

%type <expr> postfix unary binary conditional assignment expression optional_expression initializer
%type <exprs> arguments initializers
%type <sizes> sizes
%type <declarator> declarator initialized layout_item attribute spirv_item
%type <declarators> declarators fields layout_items identifiers attributes spirv_items
%type <qualifier> qualifier
%type <qualifiers> qualifiers
%type <type> type named_type struct_type
%type <decl> external declaration qualified_declaration local_declaration after_type signature
%type <decl> parameter member block condition_declaration recovered
%type <decls> parameters parameter_list members
%type <stmt> statement simple_statement compound loop_condition
%type <stmts> statements

%%

unit
  : %empty
  | unit ";"
  | unit external { p.finish(*$2); }
  ;

external
  : declaration
  | type signature compound            { $$ = p.typed({}, $1, $2); $$->body = $3; }
  | qualifiers type signature compound { $$ = p.typed($1, $2, $3); $$->body = $4; }
  | SPIRV_INSTRUCTION "(" spirv_items ")" type signature ";"
    { $$ = p.typed({}, $5, $6); $$->declarators = $3; }
  | SPIRV_INSTRUCTION "(" spirv_items ")" qualifiers type signature ";"
    { $$ = p.typed($5, $6, $7); $$->declarators = $3; }
  | recovered
  ;

/* GL_EXT_spirv_intrinsics. Only a number is kept, since the rest says what a driver must support. */
spirv_items
  : spirv_item                 { $$ = listOf($1); }
  | spirv_items "," spirv_item { $$ = $1.with($3); }
  ;

spirv_item
  : IDENTIFIER "=" LITERAL              { $$ = p.make(Declarator{$1, @1, {}, $3}); }
  | IDENTIFIER "=" STRING               { $$ = p.make(Declarator{$1, @1}); }
  | IDENTIFIER "=" "[" spirv_values "]" { $$ = p.make(Declarator{$1, @1}); }
  ;

spirv_values: spirv_value | spirv_values "," spirv_value ;
spirv_value: STRING | LITERAL { static_cast<void>($1); } ;

recovered: error RESUME { yyerrok; $$ = p.invalid(@$); } ;

/* Declarations */

declaration
  : qualified_declaration
  | type after_type { $$ = p.typed({}, $1, $2); }
  | type ";"        { $$ = p.make(Decl{Decl::Variables, @1, {}, $1}); }
  ;

local_declaration
  : qualified_declaration
  | postfix after_type     { $$ = p.typed({}, p.asType($1), $2); }
  | struct_type after_type { $$ = p.typed({}, $1, $2); }
  | struct_type ";"        { $$ = p.make(Decl{Decl::Variables, @1, {}, $1}); }
  ;

qualified_declaration
  : qualifiers type after_type { $$ = p.typed($1, $2, $3); }
  | qualifiers type ";"        { $$ = p.make(Decl{Decl::Variables, @2, $1, $2}); }
  | qualifiers ";"             { $$ = p.make(Decl{Decl::Defaults, @1, $1}); }
  | qualifiers IDENTIFIER "," identifiers ";"
    {
      Declarator *first = p.make(Declarator{.name = $2, .range = @2, .next = $4.first});
      $$ = p.make(Decl{Decl::Requalify, @2, $1, nullptr, {first, $4.last}});
    }
  | block ";"
  | block declarator ";"         { $$ = $1; $$->declarators = listOf($2); }
  | PRECISION QUALIFIER type ";"
    { $$ = p.make(Decl{Decl::Precision, @1, listOf(p.make(Qualifier{$2, @2})), $3}); }
  ;

after_type
  : declarators ";" { $$ = p.make(Decl{Decl::Variables, $1.first->range, {}, nullptr, $1}); }
  | signature ";"
  ;

declarators
  : initialized                 { $$ = listOf($1); }
  | declarators "," initialized { $$ = $1.with($3); }
  ;

initialized
  : declarator
  | declarator "=" initializer { $$ = $1; $$->initializer = $3; }
  ;

declarator: IDENTIFIER sizes { $$ = p.make(Declarator{$1, @1, $2}); } ;

sizes
  : %empty                    { $$ = {}; }
  | sizes "[" "]"             { $$ = $1.with(p.make(ArraySize{nullptr, @2.to(@3)})); }
  | sizes "[" conditional "]" { $$ = $1.with(p.make(ArraySize{$3, @2.to(@4)})); }
  ;

initializer
  : assignment
  | "{" initializers "}"     { $$ = p.make(Expr{.kind = Expr::Braces, .range = @$, .right = $2.first}); }
  | "{" initializers "," "}" { $$ = p.make(Expr{.kind = Expr::Braces, .range = @$, .right = $2.first}); }
  ;

initializers
  : initializer                  { $$ = listOf($1); }
  | initializers "," initializer { $$ = $1.with($3); }
  ;

signature
  : IDENTIFIER "(" parameters ")"
    { $$ = p.make(Decl{.kind = Decl::Function, .range = @1, .name = $1, .members = $3}); }
  ;

parameters: %empty { $$ = {}; } | parameter_list ;

parameter_list
  : parameter                    { $$ = listOf($1); }
  | parameter_list "," parameter { $$ = $1.with($3); }
  ;

parameter
  : type                       { $$ = p.variable({}, $1, p.make(Declarator{nullptr, @1})); }
  | qualifiers type            { $$ = p.variable($1, $2, p.make(Declarator{nullptr, @2})); }
  | type declarator            { $$ = p.variable({}, $1, $2); }
  | qualifiers type declarator { $$ = p.variable($1, $2, $3); }
  ;

block
  : qualifiers IDENTIFIER "{" members "}"
    { $$ = p.make(Decl{.kind = Decl::Block, .range = @2, .qualifiers = $1, .name = $2, .members = $4}); }
  ;

members
  : member         { $$ = listOf($1); }
  | members member { $$ = $1.with($2); }
  ;

member
  : type fields ";"            { $$ = p.make(Decl{Decl::Variables, @2, {}, $1, $2}); }
  | qualifiers type fields ";" { $$ = p.make(Decl{Decl::Variables, @3, $1, $2, $3}); }
  | recovered
  ;

fields
  : initialized            { $$ = listOf($1); }
  | fields "," initialized { $$ = $1.with($3); }
  ;

/* Types and qualifiers */

type: named_type | struct_type ;

named_type
  : TYPE_NAME sizes  { $$ = p.make(TypeSpec{@1, $1, true, nullptr, $2}); }
  | IDENTIFIER sizes { $$ = p.make(TypeSpec{@1, $1, false, nullptr, $2}); }
  ;

struct_type
  : STRUCT "{" members "}" sizes            { $$ = p.structure(nullptr, @1, $3, $5); }
  | STRUCT IDENTIFIER "{" members "}" sizes { $$ = p.structure($2, @2, $4, $6); }
  ;

qualifiers
  : qualifier            { $$ = listOf($1); }
  | qualifiers qualifier { $$ = $1.with($2); }
  ;

qualifier
  : QUALIFIER                      { $$ = p.make(Qualifier{$1, @1}); }
  | LAYOUT "(" layout_items ")"    { $$ = p.make(Qualifier{Word::Layout, @1, $3}); }
  | NONUNIFORM                     { $$ = p.make(Qualifier{Word::NonUniform, @1}); }
  | SUBROUTINE                     { $$ = p.make(Qualifier{Word::Subroutine, @1}); }
  | SUBROUTINE "(" identifiers ")" { $$ = p.make(Qualifier{Word::Subroutine, @1, $3}); }
  ;

layout_items
  : layout_item                  { $$ = listOf($1); }
  | layout_items "," layout_item { $$ = $1.with($3); }
  ;

layout_item
  : IDENTIFIER                 { $$ = p.make(Declarator{$1, @1}); }
  | IDENTIFIER "=" conditional { $$ = p.make(Declarator{$1, @1, {}, $3}); }
  ;

identifiers
  : IDENTIFIER                 { $$ = listOf(p.make(Declarator{$1, @1})); }
  | identifiers "," IDENTIFIER { $$ = $1.with(p.make(Declarator{$3, @3})); }
  ;

/* Statements */

compound: "{" statements "}" { $$ = p.make(Stmt{Stmt::Compound, @$, nullptr, $2.first}); } ;

statements
  : %empty               { $$ = {}; }
  | statements statement { $$ = $1.with($2); }
  ;

simple_statement
  : ";"               { $$ = p.make(Stmt{Stmt::Expression, @1}); }
  | expression ";"    { $$ = p.make(Stmt{Stmt::Expression, @1, $1}); }
  | local_declaration { $$ = p.make(Stmt{.kind = Stmt::Declaration, .range = @1, .decl = $1}); }
  ;

statement
  : simple_statement
  | compound
  | recovered { $$ = p.make(Stmt{.kind = Stmt::Declaration, .range = @1, .decl = $1}); }
  | IF "(" expression ")" statement %prec NO_ELSE  { $$ = p.make(Stmt{Stmt::If, @1, $3, $5}); }
  | IF "(" expression ")" statement ELSE statement { $$ = p.make(Stmt{Stmt::If, @1, $3, $5, $7}); }
  | SWITCH "(" expression ")" compound             { $$ = p.make(Stmt{Stmt::Switch, @1, $3, $5}); }
  | CASE expression ":"                            { $$ = p.make(Stmt{Stmt::Label, @1, $2}); }
  | DEFAULT ":"                                    { $$ = p.make(Stmt{Stmt::Label, @1}); }
  | WHILE "(" loop_condition ")" statement         { $$ = p.loop(@1, nullptr, $3, nullptr, $5); }
  | FOR "(" simple_statement loop_condition ";" optional_expression ")" statement
    { $$ = p.loop(@1, $3, $4, $6, $8); }
  | FOR "(" simple_statement ";" optional_expression ")" statement
    { $$ = p.loop(@1, $3, p.make(Stmt{Stmt::Loop}), $5, $7); }
  | DO statement WHILE "(" expression ")" ";" { $$ = p.make(Stmt{Stmt::DoWhile, @1, $5, $2}); }
  | BREAK ";"                                 { $$ = p.make(Stmt{Stmt::Break, @1}); }
  | CONTINUE ";"                              { $$ = p.make(Stmt{Stmt::Continue, @1}); }
  | DISCARD ";"                               { $$ = p.make(Stmt{Stmt::Discard, @1}); }
  | DEMOTE ";"                                { $$ = p.make(Stmt{Stmt::Demote, @1}); }
  | RETURN optional_expression ";"            { $$ = p.make(Stmt{Stmt::Return, @1, $2}); }
  | "[" "[" attributes "]" "]" statement
    { $$ = $6; $3.last->next = $$->attributes.first; $$->attributes = $3; }
  ;

attributes
  : attribute                { $$ = listOf($1); }
  | attributes "," attribute { $$ = $1.with($3); }
  ;

attribute
  : IDENTIFIER                   { $$ = p.make(Declarator{$1, @1}); }
  | IDENTIFIER "(" arguments ")" { $$ = p.make(Declarator{$1, @1, {}, $3.first}); }
  ;

loop_condition
  : expression            { $$ = p.make(Stmt{Stmt::Loop, @1, $1}); }
  | condition_declaration { $$ = p.make(Stmt{.kind = Stmt::Loop, .decl = $1}); }
  ;

condition_declaration
  : postfix IDENTIFIER "=" initializer
    { $$ = p.variable({}, p.asType($1), p.make(Declarator{$2, @2, {}, $4})); }
  | qualifiers type IDENTIFIER "=" initializer
    { $$ = p.variable($1, $2, p.make(Declarator{$3, @3, {}, $5})); }
  ;

/* Expressions */

optional_expression: %empty { $$ = nullptr; } | expression ;

expression
  : assignment
  | expression "," assignment { $$ = p.operation(Expr::Binary, Tok::Comma, @2, @$, $1, $3); }
  ;

assignment
  : conditional
  | unary "=" assignment             { $$ = p.operation(Expr::Assign, Tok::Assign, @2, @$, $1, $3); }
  | unary COMPOUND_ASSIGN assignment { $$ = p.operation(Expr::Assign, $2, @2, @$, $1, $3); }
  ;

conditional
  : binary
  | binary "?" expression ":" assignment
    { $$ = p.operation(Expr::Conditional, Tok::Question, @2, @$, $1, $3); $$->third = $5; }
  ;

binary
  : unary
  | binary MULTIPLICATIVE binary { $$ = p.operation(Expr::Binary, $2, @2, @$, $1, $3); }
  | binary ADDITIVE binary       { $$ = p.operation(Expr::Binary, $2, @2, @$, $1, $3); }
  | binary SHIFT binary          { $$ = p.operation(Expr::Binary, $2, @2, @$, $1, $3); }
  | binary RELATIONAL binary     { $$ = p.operation(Expr::Binary, $2, @2, @$, $1, $3); }
  | binary EQUALITY binary       { $$ = p.operation(Expr::Binary, $2, @2, @$, $1, $3); }
  | binary BIT_AND binary        { $$ = p.operation(Expr::Binary, $2, @2, @$, $1, $3); }
  | binary BIT_XOR binary        { $$ = p.operation(Expr::Binary, $2, @2, @$, $1, $3); }
  | binary BIT_OR binary         { $$ = p.operation(Expr::Binary, $2, @2, @$, $1, $3); }
  | binary LOGICAL_AND binary    { $$ = p.operation(Expr::Binary, $2, @2, @$, $1, $3); }
  | binary LOGICAL_XOR binary    { $$ = p.operation(Expr::Binary, $2, @2, @$, $1, $3); }
  | binary LOGICAL_OR binary     { $$ = p.operation(Expr::Binary, $2, @2, @$, $1, $3); }
  ;

unary
  : postfix
  | STEP unary     { $$ = p.operation(Expr::Prefix, $1, @1, @$, $2); }
  | ADDITIVE unary { $$ = p.operation(Expr::Prefix, $1, @1, @$, $2); }
  | NOT unary      { $$ = p.operation(Expr::Prefix, $1, @1, @$, $2); }
  ;

postfix
  : LITERAL
  | IDENTIFIER                 { $$ = p.make(Expr{.kind = Expr::Identifier, .range = @1, .name = $1}); }
  | TYPE_NAME                  { $$ = p.make(Expr{.kind = Expr::TypeName, .range = @1, .name = $1}); }
  | "(" expression ")"         { $$ = $2; $$->isParenthesized = true; }
  | NONUNIFORM "(" assignment ")" { $$ = p.operation(Expr::NonUniform, Tok::End, @1, @$, $3); }
  | postfix "[" "]"            { $$ = p.operation(Expr::Index, Tok::End, @2.to(@3), @$, $1); }
  | postfix "[" expression "]" { $$ = p.operation(Expr::Index, Tok::End, @2.to(@4), @$, $1, $3); }
  | postfix "(" ")"            { $$ = p.operation(Expr::Call, Tok::End, @2, @$, $1); }
  | postfix "(" arguments ")"  { $$ = p.operation(Expr::Call, Tok::End, @2, @$, $1, $3.first); }
  | postfix "." IDENTIFIER     { $$ = p.operation(Expr::Member, Tok::End, @3, @$, $1); $$->name = $3; }
  | postfix STEP               { $$ = p.operation(Expr::Postfix, $2, @2, @$, $1); }
  ;

arguments
  : assignment               { $$ = listOf($1); }
  | arguments "," assignment { $$ = $1.with($3); }
  ;

%%

void glslcl::glsl::Grammar::report_syntax_error(const context &state) const {
  symbol_kind_type expected[symbol_kind::YYNTOKENS];
  const int count = state.expected_tokens(expected, symbol_kind::YYNTOKENS);
  p.syntaxError({expected, expected + count});
}

/* Only for exceptions that actions throw, and ours throw none. */
void glslcl::glsl::Grammar::error(const location_type &, const std::string &) {}
