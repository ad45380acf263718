// Joins pieces of GLSL, and finds a version of the language that accepts them.
#include "effect/formats/shader_text.h"

#include <algorithm>

namespace glslcl::effect {

// Browsers let a global start from a uniform, and shaders rely on it.
const char *const kWebGlPrologue = R"(#ifdef GL_ES
#extension GL_EXT_shader_non_constant_global_initializers : enable
#if __VERSION__ == 100
#extension GL_OES_standard_derivatives : enable
#else
precision highp sampler3D;
#endif
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp samplerCube;
#endif
)";

ShaderText &ShaderText::declare(std::string code) {
  return addVerbatim({{"<prologue>", 1}, std::move(code)});
}

ShaderText &ShaderText::addVerbatim(Text code) {
  pieces_.push_back(std::move(code));
  return *this;
}

ShaderText &ShaderText::add(const Text &code) {
  Text kept = code;
  const Text bare = {code.place, withoutComments(code.text)};
  for (const Line &line : linesOf(bare)) {
    const std::optional<llvm::StringRef> version = directiveOn(line.text, "version");
    const std::optional<llvm::StringRef> extension = directiveOn(line.text, "extension");
    if (version)
      version_ = version->str();
    else if (extension && extension->contains(':'))
      extensions_ += "#extension " + extension->split(':').first.str() + " : enable\n";
    else
      continue;
    const size_t start = line.text.data() - bare.text.data();
    for (size_t at = 0; at < line.text.size(); ++at)
      if (line.text[at] != ' ') // a comment on the line may go on to the next
        kept.text[start + at] = ' ';
  }
  return addVerbatim(std::move(kept));
}

Source ShaderText::source(const std::string &version) const {
  unsigned number = 0;
  llvm::StringRef profile = version;
  profile.consumeInteger(10, number);
  profile = profile.trim();
  std::string text =
      "#version " + std::to_string(number) + ' ' + profile.str() + '\n' + extensions_;
  for (const Text &piece : pieces_) {
    std::string file = piece.place.file;
    std::ranges::replace_if(
        file, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
    text += "#line " + std::to_string(piece.place.line) + " \"" + file + "\"\n";
    text += piece.text;
    text += piece.text.ends_with('\n') && !piece.text.ends_with("\\\n") ? "" : "\n\n";
  }
  return {name_, text, stage_};
}

CompileOptions dialectOptions(const LoadOptions &options) {
  CompileOptions result = options.compile;
  result.environment = Environment::OpenGl;
  result.version.clear();
  return result;
}

ProgramInfo chooseVersion(Pass &pass, llvm::ArrayRef<ShaderText> stages,
                          llvm::ArrayRef<std::string> versions) {
  std::exception_ptr firstFailure;
  for (const std::string &version : versions) {
    pass.sources.clear();
    for (const ShaderText &stage : stages)
      pass.sources.push_back(stage.source(version));
    try {
      return reflect(pass.sources, pass.options);
    } catch (const Error &) {
      if (!firstFailure)
        firstFailure = std::current_exception();
    }
  }
  std::rethrow_exception(firstFailure);
}

} // namespace glslcl::effect
