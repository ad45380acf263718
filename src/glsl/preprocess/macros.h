// Defines and expands macros, by the rules of C++ but without the # operator.
#pragma once

#include "glsl/preprocess/token.h"
#include "glsl/source/diagnostics.h"

#include <llvm/ADT/SmallVector.h>

#include <functional>

namespace glslcl::glsl {

using Tokens = std::vector<Token>;

struct Macro {
  enum Kind : uint8_t { Object, Function, Line, File };

  Kind kind = Object;
  bool isExpanding = false;
  SourceRange range; // none if it is predefined
  llvm::SmallVector<Name *, 2> parameters;
  Tokens body;
};

class Macros {
public:
  // `readFile` gives the next token that no macro made.
  Macros(Sources &sources, Diagnostics &diags, Names &names, std::function<Token()> readFile);

  // `line` is the name, then any parameters, then the body.
  void define(llvm::ArrayRef<Token> line, bool mayReplace = false);
  void predefine(Name &name, unsigned value);

  Token next(); // expanded
  // Expands `tokens` on their own. In a condition, `defined` is an operator.
  Tokens expand(llvm::ArrayRef<Token> tokens, bool isCondition = false);
  // Counts tokens against the limit; false once it is passed.
  bool spend(size_t tokens, SourceRange where);

  uint64_t sourceNumber = 0; // __FILE__

private:
  // Tokens that are read before the file's.
  struct Pending {
    Tokens tokens;
    Macro *macro = nullptr; // that made them
    bool isAlone = false;   // nothing is read beyond them
    size_t next = 0;
  };

  bool readParameters(llvm::ArrayRef<Token> &line, Macro &macro);
  Token nextUnexpanded();
  Token number(uint64_t value, const Token &place);
  Token definedOperator(const Token &keyword);
  bool startExpansion(const Token &use);
  std::optional<std::vector<Tokens>> readArguments(const Token &use, const Macro &macro);
  Tokens substitute(const Token &use, const Macro &macro, llvm::ArrayRef<Tokens> arguments);
  void paste(Token &left, const Token &right);

  Sources &sources_;
  Diagnostics &diags_;
  Names &names_;
  std::function<Token()> readFile_;
  std::deque<Macro> storage_;
  std::vector<Pending> pending_;
  size_t spent_ = 0;
  unsigned depth_ = 0;
  bool inCondition_ = false;
};

} // namespace glslcl::glsl
