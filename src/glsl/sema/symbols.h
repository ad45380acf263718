// What names mean, in nested scopes (GLSL 4.60, section 4.2).
#pragma once

#include "glsl/builtins/builtins.h"
#include "glsl/sema/qualifiers.h"

namespace glslcl::glsl {

// One signature of the user's, or the dispatcher of a subroutine type.
struct UserFunction {
  struct Call {
    UserFunction *callee;
    SourceRange range;
  };

  Overload signature; // as for a built-in, so that one resolution serves both
  SourceRange range;  // of the definition, once there is one
  // What every declaration of the function must agree on, besides the signature. The first entry is
  // for the result, and the others are for the parameters.
  std::vector<std::pair<bool, Precision>> constAndPrecision;
  bool isDefined = false;
  std::vector<Call> calls;
  int subroutineIndex = -1;
};

bool sameParameterTypes(const Overload &a, const Overload &b);

struct Symbol {
  enum Kind : uint8_t { Variable, Struct, Function, Block, SubroutineType };

  Kind kind;
  Name *name;
  SourceRange range;              // none for a built-in
  const ir::Type *type = nullptr; // of a variable or struct
  Sites site = AtLocal;           // of a variable; for a block's name, all that bear it
  ir::Value *value = nullptr;     // a pointer, unless it is a constant or an opaque parameter
  bool isConst = false;
  bool isUsed = false;
  bool isUnset = false;       // nothing so far can have written it; only kept for -Wuninitialized
  bool isPerVertex = false;   // its outermost index chooses a vertex
  bool isSpecialized = false; // its value or a size in its type may come from a constant_id
  uint8_t memory = 0;
  const ir::Format *format = nullptr;
  // A member of a block that has no instance name.
  Symbol *block = nullptr;
  unsigned field = 0;
  // The smallest sizes that unsized arrays need for the indices seen so far. The first entry is for
  // the variable, and the others are for its members.
  std::vector<unsigned> impliedSizes;
  unsigned maxSize = 0;               // of an unsized built-in array
  UserFunction *dispatcher = nullptr; // of a subroutine type or uniform

  size_t scope = 0;
  Symbol *shadowed = nullptr;

  ir::Global *global() const { return llvm::dyn_cast_or_null<ir::Global>(value); }
};

class Scopes {
public:
  // Opens a scope, and closes it when destroyed.
  class Nested {
  public:
    explicit Nested(Scopes &scopes)
        : scopes_(scopes), symbols_(scopes.visible_.size()), precisions_(scopes.replaced_.size()) {
      ++scopes.depth_;
    }
    ~Nested();
    Nested(const Nested &) = delete;
    Nested &operator=(const Nested &) = delete;

  private:
    Scopes &scopes_;
    size_t symbols_, precisions_;
  };

  bool isGlobal() const { return depth_ == 0; }
  bool isInnermost(const Symbol &symbol) const { return symbol.scope == depth_; }
  Symbol &keep(Symbol symbol) { return all_.emplace_back(std::move(symbol)); } // without a name
  Symbol &add(Symbol symbol);
  llvm::ArrayRef<Symbol *> visible() const { return visible_; }
  std::deque<Symbol> &all() { return all_; }

  void setDefaultPrecision(const ir::Type *type, Precision precision);
  Precision defaultPrecision(const ir::Type *type) const { return precisions_.lookup(type); }

private:
  size_t depth_ = 0;
  std::deque<Symbol> all_;
  std::vector<Symbol *> visible_;
  llvm::DenseMap<const ir::Type *, Precision> precisions_;
  std::vector<std::pair<const ir::Type *, Precision>> replaced_;
};

} // namespace glslcl::glsl
