// Preprocessed text, in which each token keeps its file and line.
#include "glsl/preprocess/preprocessor.h"
#include "glsl/source/limits.h"

namespace glslcl::glsl {
namespace {

struct TokenPrinter {
  Sources &sources;
  const Preprocessor &preprocessor;
  llvm::StringRef file;
  std::string text;
  int64_t line = 1;
  Token previous;

  bool atLineStart() const { return text.empty() || text.back() == '\n'; }

  void breakLine() {
    if (!atLineStart()) {
      text += '\n';
      ++line;
    }
  }

  void moveTo(const Position &position, bool mayMark = true) {
    constexpr int64_t kLongestGap = 16;
    const bool isNear =
        position.name == file && position.line >= line && position.line - line <= kLongestGap;
    if (isNear || !mayMark) {
      text.append(position.line - line, '\n');
    } else {
      breakLine();
      const int bias = preprocessor.lineBias(position.name != file);
      text += "#line " + std::to_string(std::max<int64_t>(0, position.line - bias));
      if (position.name != file) {
        text += " \"";
        for (char c : position.name)
          text += c == '"' || c == '\n' || c == '\r' ? '?' : c;
        text += '"';
      }
      text += '\n';
    }
    file = position.name;
    line = position.line;
  }

  void directive(SourceRange range, llvm::StringRef spelled) {
    breakLine();
    // Nothing may come before #version.
    moveTo(sources.locateLine(range.begin), spelled.take_front(8) != "#version");
    text += spelled;
    breakLine();
  }

  void token(const Token &next) {
    constexpr unsigned kDeepestIndent = 80;
    const Position position = sources.locateLine(next.range.begin);
    // A macro's arguments may come out in any order, so its tokens stay on one line.
    if (!next.isFromMacro || next.startsLine)
      moveTo(position);
    const uint32_t lineStart = sources.inFile(next.range).begin - position.byteInLine;
    if (atLineStart())
      text += sources.text({lineStart, lineStart + kDeepestIndent}).take_while([](char c) {
        return c == ' ' || c == '\t';
      });
    else if (next.isFromMacro || previous.isFromMacro || previous.range.end != next.range.begin)
      text += ' ';
    text += next.text();
    previous = next;
  }
};

} // namespace

std::string printPreprocessed(Preprocessor &preprocessor, Sources &sources, Diagnostics &diags) {
  TokenPrinter printer{sources, preprocessor, sources.mainName};
  preprocessor.onKeptDirective = [&](SourceRange range, llvm::StringRef text) {
    printer.directive(range, text);
  };
  for (Token token = preprocessor.next(); !token.is(Tok::End); token = preprocessor.next()) {
    printer.token(token);
    if (printer.text.size() > 2 * kMaxSourceBytes)
      diags.report(Diag::TooMany, token.range, 2 * kMaxSourceBytes, "bytes of preprocessed text")
          .stop();
  }
  preprocessor.onKeptDirective = nullptr;
  printer.breakLine();
  return std::move(printer.text);
}

} // namespace glslcl::glsl
