// The tokens, types and constants of the IR text; parser.cpp reads everything larger.
#pragma once

#include "glsl/ir/limits.h"
#include "glsl/ir/text/vocabulary.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/Twine.h>

namespace glslcl::ir {

constexpr unsigned kMaxTypeDepth = 128; // arrays, structs and pointers inside one another

struct TextError : std::runtime_error {
  TextError(const std::string &message, const char *where)
      : std::runtime_error(message), where(where) {}
  const char *where;
};

// Every method throws TextError if the text is not what it reads.
class TextReader {
protected:
  TextReader(llvm::StringRef text, Module &module);

  // The next token: "\n" ends a line, and the empty one ends the text.
  llvm::StringRef peek() const { return token_; }
  llvm::StringRef take();
  bool accept(llvm::StringRef token);
  std::optional<unsigned> acceptOneOf(vocabulary::Words words);
  void expect(llvm::StringRef token);
  void endLine(); // and skips the empty lines after it
  [[noreturn]] void expected(const llvm::Twine &what) const;
  [[noreturn]] static void fail(llvm::StringRef token, const llvm::Twine &message);

  bool atLabel(char sigil) const { return token_.size() > 1 && token_[0] == sigil; }
  llvm::StringRef takeLabel(char sigil);
  static std::string nameOfLabel(llvm::StringRef label);
  std::string readName(); // a word or a string

  template <typename Integer>
  Integer readInteger() {
    Integer value = 0;
    if (token_.getAsInteger(std::string_view(token_).starts_with("0x") ? 0 : 10, value))
      expected("an integer in range");
    take();
    return value;
  }

  const Type *readType(unsigned depth = 0);
  Constant *readConstant(unsigned depth = 0);
  bool acceptDecoration(Decorations &decorations);
  void readStructDefinition();
  void readConstantDefinition();

  template <typename T>
  static void define(llvm::StringMap<T *> &table, llvm::StringRef label, T *thing) {
    if (!table.try_emplace(label, thing).second)
      fail(label, "'" + label + "' is defined twice");
  }
  template <typename T>
  static T *lookUp(const llvm::StringMap<T *> &table, llvm::StringRef label) {
    if (T *thing = table.lookup(label))
      return thing;
    fail(label, "'" + label + "' is not defined");
  }

  Module &module_;

private:
  const Type *nested(const Type *outer, const Type *inner);
  Constant *readNumber();
  Constant *readElements(const Type *type, unsigned depth);

  llvm::StringRef token_, rest_;
  llvm::StringMap<const Type *> structs_;
  llvm::StringMap<Constant *> constants_;
  llvm::DenseMap<const Type *, unsigned> typeDepths_;
};

} // namespace glslcl::ir
