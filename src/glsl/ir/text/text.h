// The IR as text, and the check that it is well formed. docs/ir.md describes both.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::ir {

constexpr unsigned kTextVersion = 1;

// Works on invalid IR too. parse(print(module)) prints the same again.
std::string print(const Module &module);

struct ParseResult {
  std::unique_ptr<Module> module; // null after an error; not verified
  std::string error;
  unsigned line = 0, column = 0; // from 1
};
ParseResult parse(llvm::StringRef text);

// Nothing if the module is valid. Otherwise its first fault on one line, and then the function's
// text with the offending instruction marked.
std::optional<std::string> verify(const Module &module);

} // namespace glslcl::ir
