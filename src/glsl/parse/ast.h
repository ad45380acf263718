// The syntax tree. Nodes lie in an arena and have no destructors, so freeing a deep tree cannot
// overflow the stack.
#pragma once

#include "glsl/parse/keywords.h"

namespace glslcl::glsl::ast {

// Linked through T::next. It has no constructor, so that it can lie on the parser's stack.
template <class T>
struct List {
  T *first, *last;

  struct Iterator {
    const T *node;
    const T &operator*() const { return *node; }
    void operator++() { node = node->next; }
    bool operator==(const Iterator &) const = default;
  };
  Iterator begin() const { return {first}; }
  Iterator end() const { return {nullptr}; }
  bool empty() const { return first == nullptr; }

  List with(T *node) const {
    if (last)
      last->next = node;
    return {first ? first : node, node};
  }
};

template <class T>
List<T> listOf(T *node) {
  return {node, node};
}

struct Expr {
  enum Kind : uint8_t {
    Literal,     // value, or null if it is malformed
    Identifier,  // name
    TypeName,    // name, of a built-in type
    Prefix,      // op left
    Postfix,     // left op
    Binary,      // left op right; the comma too
    Assign,      // left op right
    Conditional, // left ? right : third
    Index,       // left[right], where a type may lack `right`
    Member,      // left.name
    Call,        // left(right...)
    Braces,      // {right...}
    NonUniform,  // nonuniformEXT(left)
  };

  Kind kind;
  Tok op = Tok::End;
  bool isParenthesized = false;
  SourceRange range, opRange; // the latter is that of the operator or the member's name
  Expr *left = nullptr, *right = nullptr;
  union {
    Expr *third = nullptr;
    Name *name;
    ir::Constant *value;
  };
  Expr *next = nullptr;

  List<Expr> arguments() const { return {right, nullptr}; }
};

struct ArraySize {
  Expr *size; // null in []
  SourceRange range;
  ArraySize *next = nullptr;
};
using ArraySizes = List<ArraySize>;

struct Declarator {
  Name *name; // null in a parameter without one
  SourceRange range;
  ArraySizes sizes = {};
  Expr *initializer = nullptr;
  Declarator *next = nullptr;
};

struct Qualifier {
  Word word;
  SourceRange range;
  List<Declarator> items = {}; // of layout(name = value, ...) or subroutine(name, ...)
  Qualifier *next = nullptr;
};

struct Decl;
struct TypeSpec {
  SourceRange range;
  Name *name = nullptr;
  bool isBuiltin = false;
  Decl *structure = nullptr; // defined here
  ArraySizes sizes = {};
};

struct Stmt;
struct Decl {
  enum Kind : uint8_t {
    Variables, // qualifiers type declarators; also a parameter, or fields
    Function,  // [spirv_instruction(declarators)] qualifiers type name(members) body
    Struct,    // struct name {members}
    Block,     // qualifiers name {members} declarators
    Precision, // precision qualifiers type
    Requalify, // qualifiers declarators, as in `invariant a, b;`
    Defaults,  // qualifiers alone
    Invalid,   // the parser has reported it
  };

  Kind kind;
  SourceRange range; // of the name, if there is one
  List<Qualifier> qualifiers = {};
  TypeSpec *type = nullptr;
  List<Declarator> declarators = {};
  Name *name = nullptr;
  List<Decl> members = {};
  Stmt *body = nullptr;
  Decl *next = nullptr;
};

struct Stmt {
  enum Kind : uint8_t {
    Expression, // value, or nothing
    Declaration,
    Compound, // {body...}
    If,       // if (value) body else other
    Switch,   // switch (value) body
    Label,    // case value: or default:
    Loop,     // for (other; value or decl; step) body, and `while`
    DoWhile,
    Break,
    Continue,
    Discard,
    Demote,
    Return,
  };

  Kind kind;
  SourceRange range;
  Expr *value = nullptr;
  Stmt *body = nullptr, *other = nullptr;
  Decl *decl = nullptr;
  Expr *step = nullptr;
  Stmt *next = nullptr;
  List<Declarator> attributes = {}; // of [[name, name(values)]]

  List<Stmt> statements() const { return {body, nullptr}; }
};

} // namespace glslcl::glsl::ast
