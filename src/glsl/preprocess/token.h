// Tokens, and the interned words that they carry.
#pragma once

#include "glsl/source/sources.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Allocator.h>

#include <functional>
#include <optional>

namespace glslcl::ir {
class Type;
}

namespace glslcl::glsl {

enum class Tok : uint8_t {
#define TOKEN(NAME, ...) NAME,
#include "glsl/preprocess/tokens.def"
};

llvm::StringRef spelling(Tok kind); // empty unless it is always the same

struct Keyword;
struct Macro;
struct RefusedExtension;
struct Symbol;

// An interned word. Each phase keeps the word's meaning here, so that the word is hashed only once.
struct Name {
  llvm::StringRef text;
  Macro *macro = nullptr;
  // The unsupported extension that owns this word, if the shader asked for it.
  const RefusedExtension *refused = nullptr;
  bool isClassified = false; // `keyword` and `type` have been looked up
  const Keyword *keyword = nullptr;
  const ir::Type *type = nullptr;
  Symbol *symbol = nullptr; // the innermost declaration

  bool belongsToKhronos() const { return std::string_view(text).starts_with("GL_"); }
};

class Names {
public:
  Name *get(llvm::StringRef text);
  // Calls `visit` for each name that belongs to Khronos, both now and when a new one appears.
  void watchReserved(std::function<void(Name &)> visit);

private:
  llvm::StringMap<Name, llvm::BumpPtrAllocator> table_{256};
  std::function<void(Name &)> watcher_;
};

struct Token {
  Tok kind = Tok::End;
  bool afterSpace = false;
  bool startsLine = false;
  bool isFromMacro = false;
  bool isSpent = false;   // it names a macro, but must never be expanded
  uint16_t parameter = 0; // of a Tok::Parameter, in a macro's body
  SourceRange range;      // for a token of a macro's body, in that expansion of it
  Name *name = nullptr;   // unless the kind gives the spelling

  bool is(Tok other) const { return kind == other; }
  bool isWord(llvm::StringRef word) const { return is(Tok::Identifier) && name->text == word; }
  llvm::StringRef text() const { return name ? name->text : spelling(kind); }
};

// A decimal, octal or hexadecimal literal without its suffix. Saturates; empty if it is malformed.
std::optional<uint64_t> integerValue(llvm::StringRef digits);

} // namespace glslcl::glsl
