// Reads the files of a shader, obeys their directives and hands out expanded tokens.
#pragma once

#include "glsl/preprocess/lexer.h"
#include "glsl/preprocess/macros.h"
#include "glsl/source/shader.h"

#include <llvm/ADT/StringSet.h>

namespace glslcl::glsl {

class Preprocessor {
public:
  Preprocessor(Shader &shader, const Options &options, llvm::StringRef text);

  Token next();
  // Obeys the directives before the first token, which settle the version and the stage.
  void readHeader() { first_ = next(); }

  // Warns if the shader has `feature` only through an extension whose behaviour is `warn`.
  void noteUse(const Availability &feature, SourceRange range);

  // The name of the header that `range` lies in, if it has been read to its end.
  std::optional<llvm::StringRef> finishedHeaderAt(SourceRange range);

  Names names;
  Language language; // but for the stage
  Token stagePragma; // the word in `#pragma shader_stage`, if there was one
  bool invariantAll = false;
  // Called for each #version, #extension and #pragma, which must survive preprocessing.
  std::function<void(SourceRange, llvm::StringRef)> onKeptDirective;
  // Before GLSL 3.30, `#line N` makes the next line N + 1. With a file name it is N, as in C.
  int lineBias(bool namesFile) const { return namesFile || language.atLeast(330, 100) ? 0 : 1; }

private:
  struct OpenFile {
    Lexer lexer;
    const SourceFile *source;
    size_t outerConditionals;
    unsigned depth;
    bool isPrologue = false;
    Tokens lookahead; // read before the prologue cut in; the last comes first
  };

  struct Conditional {
    SourceRange range;
    bool isActive, wasTaken;
    bool sawElse = false;
  };

  // A directive's name, and the tokens that follow it on its line.
  struct Directive {
    Token name;
    llvm::ArrayRef<Token> rest;
  };

  // preprocessor.cpp
  OpenFile *open(std::string name, llvm::StringRef text, SourceRange includedAt = {});
  Token lex();
  Token readFile();
  bool startPrologue(llvm::ArrayRef<Token> unread);
  void closeConditionals();
  void defineFromOptions();
  void readDirective(const Token &hash);
  bool isSkipping() const { return !conditionals_.empty() && !conditionals_.back().isActive; }

  // directives.cpp
  void obey(const Directive &directive);
  void expectEnd(const Directive &directive, llvm::ArrayRef<Token> rest);
  bool checkMacroName(const Directive &directive, bool isUndef);
  bool holds(const Directive &directive);
  Conditional *openConditional(const Directive &directive);
  void onIf(const Directive &directive);
  void onElse(const Directive &directive);
  void onEndif(const Directive &directive);
  void onDefine(const Directive &directive);
  void onUndef(const Directive &directive);
  void onError(const Directive &directive);
  void onInclude(const Directive &directive);
  void onLine(const Directive &directive);
  void onPragma(const Directive &directive);
  void keep(const Directive &directive);

  // version.cpp
  void onVersion(const Directive &directive);
  void onExtension(const Directive &directive);
  void setBehavior(const Token &name, const Token &behavior);
  void settleVersion(llvm::StringRef written = {}, SourceRange range = {});
  void chooseVersion(llvm::StringRef text, SourceRange range);

  Shader &shader_;
  Diagnostics &diags_;
  const Options &options_;
  Macros macros_;
  std::optional<Token> first_;
  std::vector<OpenFile> files_;
  std::vector<Conditional> conditionals_;
  llvm::StringSet<> included_, includedOnce_;
  ExtensionSet warned_;
  unsigned includeCount_ = 0;
  int braceDepth_ = 0;
  bool hasVersion_ = false;
  bool sawCode_ = false; // outside the prologue
  bool needsPrologue_, needsEpilogue_;
};

// Everything that `preprocessor` yields, as text that compiles to the same shader.
std::string printPreprocessed(Preprocessor &preprocessor, Sources &sources, Diagnostics &diags);

} // namespace glslcl::glsl
