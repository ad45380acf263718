// The extensions that glslcl knows and does not have, so that a use of one is refused by name.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace glslcl::glsl {

struct RefusedExtension {
  llvm::StringLiteral name, feature;
  llvm::StringLiteral words; // the keywords, types and layout qualifiers that a use starts with
  // Some projects require an extension in a header that all their shaders share. If this is set,
  // the directive is accepted and only a use is an error.
  bool acceptsDirective = false;
};

const RefusedExtension *findRefusedExtension(llvm::StringRef name);

} // namespace glslcl::glsl
