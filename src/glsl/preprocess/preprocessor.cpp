// The stack of open files, and the reading of tokens and directives from it.
#include "glsl/preprocess/preprocessor.h"

#include "glsl/source/limits.h"

#include <llvm/ADT/Twine.h>

#include <utility>

namespace glslcl::glsl {
Preprocessor::Preprocessor(Shader &shader, const Options &options, llvm::StringRef text)
    : shader_(shader), diags_(shader.diagnostics), options_(options),
      macros_(shader.sources, diags_, names, [this] { return readFile(); }),
      needsPrologue_(!options.prologue.empty()), needsEpilogue_(!options.epilogue.empty()) {
  language.vulkan = options.vulkan;
  defineFromOptions();
  open(shader.sources.mainName, text);
}

void Preprocessor::defineFromOptions() {
  for (const auto &[name, body] : options_.defines) {
    if (!open("<command line>", (llvm::Twine("#define ") + name + " " + body).str()))
      return;
    Tokens line;
    for (Token token = lex(); !token.is(Tok::End); token = lex())
      if (!token.is(Tok::Newline))
        line.push_back(token);
    files_.pop_back();
    if (diags_.isStopped())
      return;
    const Directive directive{line[1], llvm::ArrayRef<Token>(line).drop_front(2)};
    if (checkMacroName(directive, false))
      macros_.define(directive.rest, true);
  }
}

// A stray control character in a comment, or padding at the end, does not make a file binary.
static bool isBinary(llvm::StringRef text) {
  const auto isControl = [](unsigned char c) { return c < '\t' || (c > '\r' && c < ' '); };
  return llvm::count_if(text.rtrim('\0').take_front(256), isControl) > 4;
}

Preprocessor::OpenFile *Preprocessor::open(std::string name, llvm::StringRef text,
                                           SourceRange includedAt) {
  if (isUtf16(text))
    diags_.report(Diag::Utf16Source, includedAt, name).stop();
  else if (isBinary(text))
    diags_.report(Diag::BinarySource, includedAt, name).stop();
  if (text.size() + shader_.sources.size() > kMaxSourceBytes)
    diags_.report(Diag::TooMany, includedAt, kMaxSourceBytes, "bytes of source").stop();
  if (diags_.isStopped())
    return nullptr;

  text.consume_front("\xEF\xBB\xBF");
  const SourceFile &source = shader_.sources.add(std::move(name), text.str(), includedAt);
  const unsigned depth = includedAt ? files_.back().depth + 1 : 0;
  return &files_.emplace_back(
      OpenFile{Lexer(source.text, source.base, names), &source, conditionals_.size(), depth});
}

Token Preprocessor::lex() {
  OpenFile &file = files_.back();
  if (!file.lookahead.empty()) {
    const Token token = file.lookahead.back();
    file.lookahead.pop_back();
    return token;
  }
  const Token token = file.lexer.next();
  if (token.is(Tok::OpenComment))
    diags_.report(Diag::UnterminatedComment, SourceRange{token.range.begin, token.range.begin + 2})
        .stop();
  return macros_.spend(1, token.range) ? token : Token{.range = token.range};
}

// Called at the first thing that is neither #version nor #extension, which is then read again.
bool Preprocessor::startPrologue(llvm::ArrayRef<Token> unread) {
  settleVersion();
  if (!std::exchange(needsPrologue_, false))
    return false;
  files_.back().lookahead.assign(unread.rbegin(), unread.rend());
  if (OpenFile *prologue = open("<prologue>", options_.prologue))
    prologue->isPrologue = true;
  return true;
}

void Preprocessor::closeConditionals() {
  for (; conditionals_.size() > files_.back().outerConditionals; conditionals_.pop_back())
    diags_.report(Diag::UnterminatedConditional, conditionals_.back().range).stop();
}

Token Preprocessor::readFile() {
  while (!diags_.isStopped()) {
    const Token token = lex();
    if (token.is(Tok::Hash) && token.startsLine) {
      readDirective(token);
      continue;
    }
    if (token.is(Tok::Newline) || (isSkipping() && !token.is(Tok::End)) || startPrologue(token))
      continue;
    if (!token.is(Tok::End)) {
      sawCode_ |= !files_.back().isPrologue;
      return token;
    }

    closeConditionals();
    if (files_.size() > 1)
      files_.pop_back();
    else if (std::exchange(needsEpilogue_, false))
      open("<epilogue>", options_.epilogue);
    else
      return token;
  }
  return {};
}

void Preprocessor::readDirective(const Token &hash) {
  const Token name = lex();
  if (name.isWord("version") || name.isWord("extension")) {
    if (name.isWord("extension"))
      settleVersion();
  } else if (startPrologue({hash, name})) {
    return;
  }
  if (name.is(Tok::Newline) || name.is(Tok::End))
    return;

  Tokens rest;
  for (Token token = lex(); !token.is(Tok::Newline) && !token.is(Tok::End); token = lex()) {
    if (token.is(Tok::Less) && rest.empty() && name.isWord("include")) {
      Lexer &lexer = files_.back().lexer;
      if (const std::optional<llvm::StringRef> header = lexer.angledName()) {
        token.kind = Tok::String;
        token.name = names.get(("<" + *header + ">").str());
        token.range.end = lexer.position();
      }
    }
    rest.push_back(token);
  }
  if (!diags_.isStopped())
    obey({name, rest});
}

std::optional<llvm::StringRef> Preprocessor::finishedHeaderAt(SourceRange range) {
  const SourceFile *file = shader_.sources.locateLine(range.begin).file;
  const bool isOpen =
      llvm::any_of(files_, [&](const OpenFile &each) { return each.source == file; });
  if (isOpen || !file->includedAt)
    return std::nullopt;
  return file->name;
}

Token Preprocessor::next() {
  if (first_)
    return *std::exchange(first_, std::nullopt);
  const Token token = macros_.next();
  if (token.name)
    macros_.spend(token.name->text.size() / 16, token.range);
  braceDepth_ += token.is(Tok::LeftBrace) - token.is(Tok::RightBrace);
  return token;
}

} // namespace glslcl::glsl
