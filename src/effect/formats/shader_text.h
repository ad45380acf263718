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

// Gives the pass the first of the candidates that compiles, and returns what it declares. If none
// does, the error is that of the one that came closest.
ProgramInfo chooseSources(Pass &pass, llvm::ArrayRef<std::vector<Source>> candidates);
// Likewise for `versions`. Authors test on drivers that accept more than a version allows.
ProgramInfo chooseVersion(Pass &pass, llvm::ArrayRef<ShaderText> stages,
                          llvm::ArrayRef<std::string> versions);

// The source after the compiler's preprocessor. Empty if that fails.
std::string preprocessed(const Source &source, CompileOptions options);
// All the code that a file may compile, for loaders that must know the names in it before they can
// declare them. It has the headers, and also the branches that a parameter may turn on later.
std::string reachableCode(const Text &file, const CompileOptions &options);

// What a browser's WebGL allows and sets before a fragment shader.
extern const char *const kWebGlPrologue;

} // namespace glslcl::effect
