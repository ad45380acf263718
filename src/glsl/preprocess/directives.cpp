// The directives of GLSL 4.60, section 3.3, and #include. version.cpp has #version and #extension.
#include "glsl/preprocess/condition.h"
#include "glsl/preprocess/preprocessor.h"
#include "glsl/source/limits.h"
#include "glsl/source/typos.h"

namespace glslcl::glsl {
namespace {

std::string joinTokens(llvm::ArrayRef<Token> tokens, bool keepsSpaces = true) {
  std::string text;
  for (const Token &token : tokens) {
    if (keepsSpaces && token.afterSpace && !text.empty())
      text += ' ';
    text += token.text();
  }
  return text;
}

llvm::StringRef unquoted(const Token &string) { return string.text().drop_front().drop_back(); }

} // namespace

void Preprocessor::obey(const Directive &directive) {
  struct Row {
    llvm::StringLiteral name;
    void (Preprocessor::*handler)(const Directive &);
    bool whileSkipping = false;
  };
  static constexpr Row kDirectives[] = {
      {"define", &Preprocessor::onDefine},     {"if", &Preprocessor::onIf, true},
      {"ifdef", &Preprocessor::onIf, true},    {"ifndef", &Preprocessor::onIf, true},
      {"elif", &Preprocessor::onElse, true},   {"else", &Preprocessor::onElse, true},
      {"endif", &Preprocessor::onEndif, true}, {"undef", &Preprocessor::onUndef},
      {"version", &Preprocessor::onVersion},   {"extension", &Preprocessor::onExtension},
      {"include", &Preprocessor::onInclude},   {"line", &Preprocessor::onLine},
      {"pragma", &Preprocessor::onPragma},     {"error", &Preprocessor::onError},
  };
  for (const Row &row : kDirectives)
    if (directive.name.isWord(row.name) && (row.whileSkipping || !isSkipping()))
      return (this->*row.handler)(directive);
  if (isSkipping())
    return;

  Speller speller(directive.name.text());
  for (const Row &row : kDirectives)
    speller.consider(row.name);
  diags_.report(Diag::UnknownDirective, directive.name.range, directive.name.text(),
                speller.suggestion());
}

void Preprocessor::expectEnd(const Directive &directive, llvm::ArrayRef<Token> rest) {
  if (!rest.empty())
    diags_.report(Diag::ExtraTokens, rest.front().range, rest.front().text(),
                  directive.name.text());
}

void Preprocessor::keep(const Directive &directive) {
  if (onKeptDirective)
    onKeptDirective(directive.name.range,
                    '#' + directive.name.text().str() + ' ' + joinTokens(directive.rest));
}

bool Preprocessor::holds(const Directive &directive) {
  llvm::ArrayRef<Token> rest = directive.rest;
  if (directive.name.isWord("else")) {
    expectEnd(directive, rest);
    return true;
  }
  if (directive.name.isWord("ifdef") || directive.name.isWord("ifndef")) {
    if (rest.empty() || !rest.front().is(Tok::Identifier)) {
      diags_.report(Diag::ExpectedMacroName, directive.name.range, directive.name.text());
      return false;
    }
    expectEnd(directive, rest.drop_front());
    return (rest.front().name->macro != nullptr) == directive.name.isWord("ifdef");
  }
  const Tokens expanded = macros_.expand(rest, true);
  rest = expanded;
  const auto value = evaluateCondition(rest, directive.name.range, language.isEs(), diags_);
  expectEnd(directive, rest);
  return value.value_or(0) != 0;
}

void Preprocessor::onIf(const Directive &directive) {
  const bool isActive = !isSkipping() && holds(directive);
  conditionals_.push_back({directive.name.range, isActive, isActive || isSkipping()});
}

Preprocessor::Conditional *Preprocessor::openConditional(const Directive &directive) {
  if (conditionals_.size() > files_.back().outerConditionals)
    return &conditionals_.back();
  diags_.report(Diag::WithoutIf, directive.name.range, directive.name.text());
  return nullptr;
}

void Preprocessor::onElse(const Directive &directive) {
  Conditional *conditional = openConditional(directive);
  if (!conditional)
    return;
  if (conditional->sawElse)
    diags_.report(Diag::AfterElse, directive.name.range, directive.name.text());
  conditional->sawElse |= directive.name.isWord("else");
  conditional->isActive = !conditional->wasTaken && holds(directive);
  conditional->wasTaken |= conditional->isActive;
}

void Preprocessor::onEndif(const Directive &directive) {
  if (!openConditional(directive))
    return;
  conditionals_.pop_back();
  if (!isSkipping())
    expectEnd(directive, directive.rest);
}

// Names with "GL_" are Khronos's. Those with "__" are reserved too, but using them is no error.
bool Preprocessor::checkMacroName(const Directive &directive, bool isUndef) {
  if (directive.rest.empty() || !directive.rest.front().is(Tok::Identifier)) {
    diags_.report(Diag::ExpectedMacroName, directive.name.range, directive.name.text());
    return false;
  }
  const Token &name = directive.rest.front();
  const Macro *old = name.name->macro;
  if (name.name->belongsToKhronos() || name.isWord("defined") || (old && !old->range)) {
    diags_.report(Diag::ReservedMacro, name.range, name.text(), isUndef ? "undefined" : "defined");
    return false;
  }
  if (name.text().contains("__") && !isUndef)
    diags_.report(Diag::DoubleUnderscore, name.range, name.text());
  return true;
}

void Preprocessor::onDefine(const Directive &directive) {
  if (checkMacroName(directive, false))
    macros_.define(directive.rest);
}

void Preprocessor::onUndef(const Directive &directive) {
  if (!checkMacroName(directive, true))
    return;
  directive.rest.front().name->macro = nullptr;
  expectEnd(directive, directive.rest.drop_front());
}

void Preprocessor::onError(const Directive &directive) {
  diags_.report(Diag::ErrorDirective, directive.name.range, joinTokens(directive.rest));
}

// A failure is fatal, since whatever the file declares would be reported missing.
void Preprocessor::onInclude(const Directive &directive) {
  if (directive.rest.empty() || !directive.rest.front().is(Tok::String))
    return diags_.report(Diag::Expected, directive.name.range, "\"file\" or <file> after #include")
        .stop();
  const Token &header = directive.rest.front();
  expectEnd(directive, directive.rest.drop_front());
  const OpenFile &includer = files_.back();
  if (includer.depth == kMaxIncludeDepth)
    return diags_.report(Diag::NestedTooDeeply, header.range, "includes", kMaxIncludeDepth).stop();
  if (++includeCount_ > kMaxIncludes)
    return diags_.report(Diag::TooMany, header.range, kMaxIncludes, "includes").stop();

  IncludeResult found{.text = "this compilation has no way to read files"};
  if (options_.include)
    found = options_.include({unquoted(header), includer.source->name, header.text().front() == '<',
                              includer.depth + 1});
  if (found.name.empty())
    return diags_
        .report(Diag::IncludeFailed, header.range, unquoted(header),
                found.text.empty() ? "file not found" : found.text)
        .stop();
  if (included_.insert(found.name).second)
    shader_.includedFiles.push_back(found.name);
  if (!includedOnce_.contains(found.name))
    open(found.name, found.text, header.range);
}

void Preprocessor::onLine(const Directive &directive) {
  const Tokens expanded = macros_.expand(directive.rest);
  llvm::ArrayRef<Token> rest = expanded;
  auto number = [&] {
    const auto value = evaluateCondition(rest, directive.name.range, true, diags_);
    if (value && (*value < 0 || *value > INT32_MAX))
      diags_.report(Diag::LineOutOfRange, directive.name.range, *value);
    return std::clamp<int64_t>(value.value_or(0), 0, INT32_MAX);
  };

  const int64_t line = number();
  llvm::StringRef file;
  if (!rest.empty() && rest.front().is(Tok::String)) {
    file = unquoted(rest.front());
    rest = rest.drop_front();
  } else if (!rest.empty()) {
    macros_.sourceNumber = number();
  }
  expectEnd(directive, rest);
  shader_.sources.markLine(files_.back().lexer.position(), line + lineBias(!file.empty()), file);
}

// Unknown pragmas are ignored.
void Preprocessor::onPragma(const Directive &directive) {
  const llvm::ArrayRef<Token> rest = directive.rest;
  const std::string text = joinTokens(rest, false);
  if (text == "once") {
    includedOnce_.insert(files_.back().source->name);
    return;
  }
  keep(directive);
  if (rest.empty())
    return;

  if (text == "STDGLinvariant(all)") {
    invariantAll = language.atLeast(120, 100);
  } else if (rest[0].isWord("optimize") || rest[0].isWord("debug")) {
    if (braceDepth_ > 0 && !language.vulkan)
      diags_.report(Diag::PragmaInFunction, rest[0].range, rest[0].text());
  } else if (rest[0].isWord("shader_stage")) {
    if (rest.size() != 4 || !rest[1].is(Tok::LeftParen) || !rest[2].is(Tok::Identifier) ||
        !rest[3].is(Tok::RightParen))
      diags_.report(Diag::Expected, rest[0].range, "a stage in parentheses after shader_stage")
          .stop();
    else if (!stagePragma.name && sawCode_)
      diags_.report(Diag::LateStagePragma, rest[0].range);
    else if (stagePragma.name && stagePragma.name != rest[2].name)
      diags_.report(Diag::ConflictingStages, rest[2].range, rest[2].text(), stagePragma.text());
    else
      stagePragma = rest[2];
  }
}

} // namespace glslcl::glsl
