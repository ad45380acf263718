// A call of debugPrintfEXT goes to an empty built-in function whose name holds the format. It does
// nothing and costs nothing, unless the runtime replaces it.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::glsl {

constexpr llvm::StringLiteral kPrintFunction = "debugPrintfEXT";

// The text between the quotes, or nothing if this is another function.
inline std::optional<llvm::StringRef> formatOf(const ir::Function &function) {
  llvm::StringRef name = function.name;
  if (name.consume_front(kPrintFunction) && name.consume_front("\"") && name.consume_back("\""))
    return name;
  return std::nullopt;
}

} // namespace glslcl::glsl
