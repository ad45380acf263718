// Says what a syntax error lacks, and finds the place where parsing can go on.
#include "glsl/parse/parser.h"

#include <llvm/ADT/StringExtras.h>

namespace glslcl::glsl {
namespace {

using Kinds = Grammar::symbol_kind;

bool expects(Parser::Terminals expected, Grammar::symbol_kind_type kind) {
  return llvm::is_contained(expected, kind);
}

// Picks, from all the tokens that could follow, the one that the user most likely left out.
std::string describeExpected(Parser::Terminals expected) {
  if (expects(expected, Kinds::S_RETURN))
    return "a statement";
  if (expects(expected, Kinds::S_LITERAL))
    return "an expression";
  if (expects(expected, Kinds::S_TYPE_NAME))
    return expects(expected, Kinds::S_PRECISION) ? "a declaration" : "a type";
  if (expects(expected, Kinds::S_IDENTIFIER))
    return "an identifier";

  static constexpr std::pair<Grammar::symbol_kind_type, const char *> kNames[] = {
      {Kinds::S_SEMICOLON, "';'"},     {Kinds::S_RIGHT_PAREN, "')'"},
      {Kinds::S_RIGHT_BRACKET, "']'"}, {Kinds::S_RIGHT_BRACE, "'}'"},
      {Kinds::S_COLON, "':'"},         {Kinds::S_LEFT_BRACE, "'{'"},
      {Kinds::S_LEFT_PAREN, "'('"},    {Kinds::S_ASSIGN, "'='"},
      {Kinds::S_WHILE, "'while'"},     {Kinds::S_QUALIFIER, "lowp, mediump or highp"},
  };
  if (expects(expected, Kinds::S_SEMICOLON) && expects(expected, Kinds::S_LEFT_BRACE))
    return "';' or '{'";
  for (const auto &[kind, name] : kNames)
    if (expects(expected, kind))
      return name;
  return "an operator";
}

} // namespace

// Reports a keyword of another version, if it is reserved in this one or if it was read as an
// identifier and so caused the syntax error.
bool Parser::reportUnavailableWord() {
  for (const Token *word : {&beforePrevious_, &previous_, &token_}) {
    if (!word->is(Tok::Identifier) || word->name->symbol)
      continue;
    std::optional<Availability> availability = availabilityOf(*word->name);
    if (!availability || language_.has(*availability))
      continue;
    const Keyword *keyword = word->name->keyword;
    if (keyword && keyword->word == Word::Layout)
      availability->extensions = {}; // too many extensions bring `layout` to list them
    const bool isRefused = word == &token_ && isReserved(*word->name, language_);
    const bool isWordOnly = keyword && keyword->word == Word::Reserved;
    if (isRefused && (isWordOnly || (previous_.name && previous_.name->type)))
      diags_.report(Diag::ReservedWord, word->range, word->text(), language_.name());
    else if (isRefused || (word != &token_ && keyword && !isWordOnly))
      diags_.report(Diag::Unavailable, word->range, "'" + word->text().str() + "'",
                    language_.whyNot(*availability));
    else
      continue;
    if (keyword && language_.version == 110 &&
        (keyword->word == Word::Precision ||
         (keyword->word >= Word::Lowp && keyword->word <= Word::Highp)))
      diags_.note(Diag::MaybeEs, word->range);
    return true;
  }
  return false;
}

// A missing '}' shows only at the next function or at the end, which may be in another file. All
// that follows is in the wrong scope, so the error is fatal.
bool Parser::reportUnclosedBrace(Terminals expected) {
  const bool startsFunction = token_.is(Tok::LeftBrace) && previous_.is(Tok::RightParen) &&
                              expects(expected, Kinds::S_SEMICOLON) &&
                              !expects(expected, Kinds::S_COMMA);
  if (braces_.empty() || !(startsFunction || token_.is(Tok::End)))
    return false;
  if (const std::optional<llvm::StringRef> header =
          preprocessor_.finishedHeaderAt(braces_.back().range))
    diags_.report(Diag::UnclosedInHeader, braces_.back().range, *header).stop();
  else if (startsFunction)
    diags_.report(Diag::NestedFunction, token_.range)
        .note(Diag::ToMatchBrace, braces_.back().range)
        .stop();
  else if (expects(expected, Kinds::S_RIGHT_BRACE))
    diags_.report(Diag::ExpectedAtEnd, SourceRange{previous_.range.end, previous_.range.end}, "'}'")
        .note(Diag::ToMatchBrace, braces_.back().range);
  else
    return false;
  return true;
}

void Parser::reportSyntaxError(Terminals expected) {
  if (token_.is(Tok::Invalid) || reportUnavailableWord() || reportUnclosedBrace(expected))
    return;
  const SourceRange afterPrevious{previous_.range.end, previous_.range.end};
  const std::string what = describeExpected(expected);
  const llvm::StringRef found = token_.text();
  const bool followsType = previous_.name && previous_.name->type;
  const bool followsName =
      previous_.is(Tok::Identifier) && !followsType && !previous_.name->keyword;

  if (token_.is(Tok::End))
    diags_.report(Diag::ExpectedAtEnd, afterPrevious, what);
  else if (token_.is(Tok::Stray) && (found.front() < '!' || found.front() > '~'))
    diags_.report(Diag::StrayByte, token_.range, llvm::toHex(found.take_front()));
  else if (token_.is(Tok::Stray) || token_.is(Tok::String) || token_.is(Tok::Hash) ||
           token_.is(Tok::Paste))
    diags_.report(Diag::StrayToken, token_.range, found.take_front());
  else if (token_.is(Tok::Identifier) &&
           (what == "an identifier" || (followsType && what == "';'" && !token_.startsLine)))
    diags_.report(Diag::KeywordAsIdentifier, token_.range, found, language_.name());
  else if (what == "an identifier" && followsName &&
           (token_.is(Tok::Assign) || token_.is(Tok::LeftParen)))
    diags_.report(Diag::MissingType, previous_.range, previous_.text());
  else
    diags_.report(Diag::ExpectedBefore,
                  token_.startsLine && what.front() == '\'' ? afterPrevious : token_.range, what,
                  found);
}

// Leaves token_ at the start of the next statement, or at the brace that ends the enclosing block.
void Parser::skipStatement() {
  size_t outer = brackets_.size();
  while (outer > 0 && brackets_[outer - 1] != Bracket::Body)
    --outer;
  auto isOpen = [&](Bracket bracket) {
    return brackets_.size() > outer && brackets_[outer] == bracket;
  };

  while (!token_.is(Tok::End)) {
    const bool closesBody = token_.is(Tok::RightBrace) && isOpen(Bracket::Body);
    const bool inBraces = isOpen(Bracket::Body) || isOpen(Bracket::Initializer);
    if (token_.is(Tok::RightBrace) && !inBraces && outer > 0)
      break;
    const bool endsHere = token_.is(Tok::Semicolon)
                              ? !isOpen(Bracket::Body) && !isOpen(Bracket::ForHeader)
                              : token_.is(Tok::RightBrace) && !inBraces;
    // Parentheses that a body or a ';' finds open will never be closed.
    if (endsHere || (token_.is(Tok::LeftBrace) && !inBraces))
      brackets_.resize(outer);
    advance();
    // A struct or a block goes on after its brace, with its variables.
    const bool endsBody = closesBody && brackets_.size() == outer &&
                          (token_.startsLine || !token_.is(Tok::Identifier) ||
                           token_.name->keyword || token_.name->type);
    // After `#define N 2;`, the rest of `f(N, 1);` is not another mistake.
    const bool isStray =
        previous_.is(Tok::Semicolon) && previous_.isFromMacro && !token_.startsLine;
    if ((endsHere || endsBody) && !isStray && !token_.isWord("else"))
      break;
  }
  brackets_.resize(std::min(outer, brackets_.size()));
}

// The grammar drops the token that it has looked at and waits for RESUME, or gives up at the end.
void Parser::syntaxError(Terminals expected) {
  const bool isRepeat = token_.range.begin == lastErrorAt_;
  lastErrorAt_ = token_.range.begin;
  if (!isRepeat)
    reportSyntaxError(expected);

  const bool lacksSemicolon = token_.startsLine && describeExpected(expected) == "';'" &&
                              (brackets_.empty() || brackets_.back() == Bracket::Body) &&
                              (token_.is(Tok::Identifier) || token_.is(Tok::RightBrace));
  if (isRepeat && token_.is(Tok::RightBrace))
    advance();
  else if (!lacksSemicolon || isRepeat)
    skipStatement();
  repeatsToken_ = true;
  mustResume_ = !token_.is(Tok::End);
}

} // namespace glslcl::glsl
