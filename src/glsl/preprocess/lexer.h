// Splits one text into preprocessing tokens. It reports no errors: invalid text becomes a token
// too.
#pragma once

#include "glsl/preprocess/token.h"

namespace glslcl::glsl {

class Lexer {
public:
  // `text` outlives the lexer, is followed by a NUL, and starts at position `base`.
  Lexer(llvm::StringRef text, uint32_t base, Names &names);

  Token next();
  // Reads <name>, where `next` has just returned the bracket. Empty if the line has no '>'.
  std::optional<llvm::StringRef> angledName();
  uint32_t position() { return positionOf(cursor_); }

private:
  // From `offset` on, the joined text lacks `removed` bytes of the original.
  struct Splice {
    uint32_t offset, removed;
  };

  void joinContinuedLines(llvm::StringRef text);
  uint32_t positionOf(const char *at);
  Tok scan(const char *&start);

  Names *names_;
  uint32_t base_;
  const char *begin_, *cursor_, *end_;
  bool atLineStart_ = true;
  std::vector<char> joined_;
  std::vector<Splice> splices_;
  size_t splicesPassed_ = 0;
};

} // namespace glslcl::glsl
