// Puts an author's code together with what its player would declare around it.
#pragma once

#include "effect/formats/text.h"

#include <llvm/ADT/ArrayRef.h>

namespace glslcl::effect {

// The result stands alone, and #line directives keep each piece's own file and line.
class ShaderText {
public:
  ShaderText(std::string name, Stage stage) : name_(std::move(name)), stage_(stage) {}

  ShaderText &declare(std::string code); // the player's part
  // The author's part. Its #version is dropped, and its #extension lines move to the top, because
  // players' drivers accept them after the player's own declarations.
  ShaderText &add(const Text &code);
  ShaderText &addVerbatim(Text code);

  const std::string &ownVersion() const { return version_; } // the author's; may be empty
  Source source(const std::string &version) const;

private:
  std::string name_, version_, extensions_;
  Stage stage_;
  std::vector<Text> pieces_;
};

// The macros and warning options that every dialect takes from the host.
CompileOptions dialectOptions(const LoadOptions &options);

// Gives the pass its sources, in the first of `versions` in which they compile, and returns what
// they declare. Authors test on drivers that accept more than a version allows. If none serves, the
// error is that of the first.
ProgramInfo chooseVersion(Pass &pass, llvm::ArrayRef<ShaderText> stages,
                          llvm::ArrayRef<std::string> versions);

// What a browser's WebGL allows and sets before a fragment shader.
extern const char *const kWebGlPrologue;

} // namespace glslcl::effect
