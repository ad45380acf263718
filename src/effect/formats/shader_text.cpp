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

ProgramInfo chooseSources(Pass &pass, llvm::ArrayRef<std::vector<Source>> candidates) {
  std::vector<Error> failures;
  for (const std::vector<Source> &sources : candidates)
    try {
      pass.sources = sources;
      return reflect(pass.sources, pass.options);
    } catch (const Error &error) {
      failures.push_back(error);
    }
  throw Error(*std::ranges::min_element(failures, {}, [](const Error &error) {
    return std::ranges::count(error.diagnostics(), Severity::Error, &Diagnostic::severity);
  }));
}

ProgramInfo chooseVersion(Pass &pass, llvm::ArrayRef<ShaderText> stages,
                          llvm::ArrayRef<std::string> versions) {
  std::vector<std::vector<Source>> candidates;
  for (const std::string &version : versions) {
    candidates.emplace_back();
    for (const ShaderText &stage : stages)
      candidates.back().push_back(stage.source(version));
  }
  return chooseSources(pass, candidates);
}

std::string preprocessed(const Source &source, CompileOptions options) {
  options.output = glslcl::Output::Preprocessed;
  options.warningsAsErrors = false;
  options.host = {};
  CompileResult result = compile({source}, options);
  return result.succeeded ? std::move(result.output) : "";
}

std::string reachableCode(const Text &file, const CompileOptions &options) {
  std::string code = withoutComments(file.text);
  if (mentions(code, "include"))
    code +=
        '\n' +
        preprocessed(ShaderText(file.place.file, Stage::Fragment).add(file).source("460"), options);
  return code;
}

} // namespace glslcl::effect
