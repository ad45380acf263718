// Strings for the printer, which joins a great many short ones.
#pragma once

#include "glsl/ir/arena.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringMap.h>

namespace glslcl::opencl {

using llvm::StringRef;

// Joins strings in an arena. The results stay valid for as long as this object lives.
class Texts {
public:
  template <class... Parts>
  StringRef operator()(const Parts &...parts) {
    return concatenate({StringRef(parts)...});
  }
  StringRef concatenate(llvm::ArrayRef<StringRef> parts);
  StringRef join(llvm::ArrayRef<StringRef> items, StringRef separator = ", ");
  StringRef decimal(int64_t number);

private:
  ir::Arena arena_;
};

// Indented lines of code.
struct Lines {
  template <class... Parts>
  void add(const Parts &...parts) {
    addLine({StringRef(parts)...});
  }
  void addLine(llvm::ArrayRef<StringRef> parts);

  llvm::SmallString<2048> text;
  unsigned depth = 1;
  // A #line directive to repeat before every line. Otherwise the line numbers would count upwards.
  StringRef mark;
};

// Hands out distinct identifiers, whatever characters the hints hold.
class Namer {
public:
  StringRef unique(Texts &texts, StringRef prefix, StringRef hint);

private:
  llvm::StringMap<unsigned, llvm::BumpPtrAllocator> taken_;
};

// Drops parentheses around a whole expression.
StringRef bare(StringRef expression);
llvm::SmallString<64> identifierFrom(StringRef prefix, StringRef hint);

} // namespace glslcl::opencl
