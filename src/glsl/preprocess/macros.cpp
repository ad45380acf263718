#include "glsl/preprocess/macros.h"

#include "glsl/preprocess/lexer.h"
#include "glsl/source/limits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/SaveAndRestore.h>

namespace glslcl::glsl {
namespace {

bool sameDefinition(const Macro &a, const Macro &b) {
  return a.kind == b.kind && a.parameters == b.parameters &&
         std::equal(a.body.begin(), a.body.end(), b.body.begin(), b.body.end(),
                    [](const Token &x, const Token &y) { return x.text() == y.text(); });
}

} // namespace

Macros::Macros(Sources &sources, Diagnostics &diags, Names &names, std::function<Token()> readFile)
    : sources_(sources), diags_(diags), names_(names), readFile_(std::move(readFile)) {
  names.get("__LINE__")->macro = &storage_.emplace_back(Macro{Macro::Line});
  names.get("__FILE__")->macro = &storage_.emplace_back(Macro{Macro::File});
}

void Macros::predefine(Name &name, unsigned value) {
  name.macro = &storage_.emplace_back(Macro{.body = {number(value, {})}});
}

// Takes the list from the front of `line`, which starts at its parenthesis.
bool Macros::readParameters(llvm::ArrayRef<Token> &line, Macro &macro) {
  const bool isEmpty = line.size() > 1 && line[1].is(Tok::RightParen);
  size_t at = isEmpty ? 1 : 0;
  for (; !line[at].is(Tok::RightParen); at += 2) {
    if (at + 2 >= line.size() || !line[at + 1].is(Tok::Identifier) ||
        !(line[at + 2].is(Tok::Comma) || line[at + 2].is(Tok::RightParen))) {
      diags_.report(Diag::BadMacroParameters, line[std::min(at + 1, line.size() - 1)].range);
      return false;
    }
    const Token &parameter = line[at + 1];
    if (llvm::is_contained(macro.parameters, parameter.name))
      diags_.report(Diag::DuplicateMacroParameter, parameter.range, parameter.text());
    if (macro.parameters.size() == kMaxMacroParameters) {
      diags_.report(Diag::TooMany, parameter.range, kMaxMacroParameters, "macro parameters");
      return false;
    }
    macro.parameters.push_back(parameter.name);
  }
  line = line.drop_front(at + 1);
  return true;
}

void Macros::define(llvm::ArrayRef<Token> line, bool mayReplace) {
  const Token name = line.front();
  Macro macro{.range = name.range};
  line = line.drop_front();
  if (!line.empty() && line.front().is(Tok::LeftParen) && !line.front().afterSpace) {
    macro.kind = Macro::Function;
    if (!readParameters(line, macro))
      return;
  }
  if (!line.empty() && (line.front().is(Tok::Paste) || line.back().is(Tok::Paste))) {
    diags_.report(Diag::PasteAtEdge,
                  (line.front().is(Tok::Paste) ? line.front() : line.back()).range);
    return;
  }

  const Token *hash = llvm::find_if(line, [](const Token &each) { return each.is(Tok::Hash); });
  if (hash != line.end())
    diags_.report(Diag::NoStringizing, hash->range);

  macro.body = line.vec();
  for (Token &token : macro.body) {
    const auto *found = llvm::find(macro.parameters, token.name);
    if (found != macro.parameters.end()) {
      token.kind = Tok::Parameter;
      token.parameter = found - macro.parameters.begin();
    }
  }
  if (const Macro *old = name.name->macro; old && !mayReplace && !sameDefinition(*old, macro))
    diags_.report(Diag::MacroRedefined, name.range, name.text())
        .note(Diag::PreviousDefinition, old->range);
  name.name->macro = &storage_.emplace_back(std::move(macro));
}

bool Macros::spend(size_t tokens, SourceRange where) {
  spent_ += tokens;
  if (spent_ > kMaxTokens)
    diags_.report(Diag::TooMany, where, kMaxTokens, "tokens after macro expansion").stop();
  return !diags_.isStopped();
}

Token Macros::nextUnexpanded() {
  for (; !pending_.empty(); pending_.pop_back()) {
    Pending &top = pending_.back();
    if (top.next < top.tokens.size() && !diags_.isStopped()) {
      Token token = top.tokens[top.next++];
      token.isSpent |= token.name && token.name->macro && token.name->macro->isExpanding;
      return token;
    }
    if (top.isAlone)
      return {};
    if (top.macro)
      top.macro->isExpanding = false;
  }
  return readFile_();
}

Token Macros::number(uint64_t value, const Token &place) {
  Token token = place;
  token.kind = Tok::Integer;
  token.isFromMacro = true;
  token.name = names_.get(std::to_string(value));
  return token;
}

Token Macros::definedOperator(const Token &keyword) {
  Token operand = nextUnexpanded();
  const bool isParenthesized = operand.is(Tok::LeftParen);
  if (isParenthesized)
    operand = nextUnexpanded();
  if (!operand.is(Tok::Identifier) || (isParenthesized && !nextUnexpanded().is(Tok::RightParen)))
    diags_.report(Diag::BadDefined, keyword.range);
  return number(operand.name && operand.name->macro, keyword);
}

Token Macros::next() {
  for (;;) {
    const Token token = nextUnexpanded();
    if (!token.is(Tok::Identifier))
      return token;
    if (inCondition_ && token.isWord("defined"))
      return definedOperator(token);
    const Macro *macro = token.name->macro;
    if (!macro || token.isSpent)
      return token;
    if (macro->kind == Macro::Line)
      return number(sources_.locateLine(token.range.begin).line, token);
    if (macro->kind == Macro::File)
      return number(sourceNumber, token);
    if (!startExpansion(token))
      return token;
  }
}

Tokens Macros::expand(llvm::ArrayRef<Token> tokens, bool isCondition) {
  Tokens result;
  if (tokens.empty() || !spend(tokens.size(), tokens.front().range))
    return result;
  const llvm::SaveAndRestore<unsigned> depth(depth_, depth_ + 1);
  const llvm::SaveAndRestore<bool> condition(inCondition_, isCondition);
  if (depth_ > kMaxNesting) {
    diags_.report(Diag::NestedTooDeeply, tokens.front().range, "macro arguments", kMaxNesting)
        .stop();
    return result;
  }
  pending_.push_back({.tokens = tokens.vec(), .isAlone = true});
  for (Token token = next(); !token.is(Tok::End); token = next())
    result.push_back(token);
  pending_.pop_back();
  return result;
}

// False if `use` stays as it is: the name of a function-like macro with no arguments after it.
bool Macros::startExpansion(const Token &use) {
  Macro &macro = *use.name->macro;
  std::optional<std::vector<Tokens>> arguments(std::in_place);
  if (macro.kind == Macro::Function) {
    const Token following = nextUnexpanded();
    if (!following.is(Tok::LeftParen)) {
      if (!following.is(Tok::End))
        pending_.push_back({{following}});
      return false;
    }
    arguments = readArguments(use, macro);
  }
  // A bad call expands to a token that tells the parser that the error has been reported.
  Tokens tokens = arguments ? substitute(use, macro, *arguments)
                            : Tokens{{.kind = Tok::Invalid, .range = use.range}};
  if (!tokens.empty())
    tokens.front().startsLine = use.startsLine;
  macro.isExpanding = true;
  pending_.push_back({std::move(tokens), &macro});
  return true;
}

std::optional<std::vector<Tokens>> Macros::readArguments(const Token &use, const Macro &macro) {
  std::vector<Tokens> arguments(1);
  for (unsigned depth = 0;;) {
    const Token token = nextUnexpanded();
    if (token.is(Tok::End) || !spend(1, use.range)) {
      diags_.report(Diag::UnterminatedMacroCall, use.range, use.text());
      return std::nullopt;
    }
    if (depth == 0 && token.is(Tok::RightParen))
      break;
    depth += token.is(Tok::LeftParen) - token.is(Tok::RightParen);
    if (depth == 0 && token.is(Tok::Comma))
      arguments.emplace_back();
    else
      arguments.back().push_back(token);
  }
  if (macro.parameters.empty() && arguments.size() == 1 && arguments.front().empty())
    arguments.clear();
  if (arguments.size() == macro.parameters.size())
    return arguments;
  diags_
      .report(Diag::MacroArgumentCount, use.range, use.text(), macro.parameters.size(),
              arguments.size())
      .note(Diag::DeclaredHere, macro.range, use.text());
  return std::nullopt;
}

Tokens Macros::substitute(const Token &use, const Macro &macro, llvm::ArrayRef<Tokens> arguments) {
  Tokens result;
  std::vector<std::optional<Tokens>> expanded(arguments.size());
  const SourceRange body = macro.range && !macro.body.empty()
                               ? macro.body.front().range.to(macro.body.back().range)
                               : SourceRange{};
  const uint32_t base = body ? sources_.addExpansion(macro.range, body, use.range) : 0;
  bool hasLeftOperand = false; // for a paste; an empty argument is none
  for (size_t i = 0; i < macro.body.size(); ++i) {
    Token token = macro.body[i];
    if (token.is(Tok::Paste))
      continue;
    const bool afterPaste = i > 0 && macro.body[i - 1].is(Tok::Paste);
    const bool beforePaste = i + 1 < macro.body.size() && macro.body[i + 1].is(Tok::Paste);

    token.range = base == 0 ? use.range
                            : SourceRange{token.range.begin - body.begin + base,
                                          token.range.end - body.begin + base};
    llvm::ArrayRef<Token> piece = token;
    if (token.is(Tok::Parameter)) {
      piece = arguments[token.parameter];
      if (!afterPaste && !beforePaste) {
        std::optional<Tokens> &cached = expanded[token.parameter];
        if (!cached)
          cached = expand(piece, inCondition_);
        piece = *cached;
      }
    }
    if (!spend(piece.size() + 1, use.range))
      break;
    const bool pastes = afterPaste && hasLeftOperand;
    hasLeftOperand = pastes || !piece.empty();
    if (pastes && !piece.empty()) {
      paste(result.back(), piece.front());
      piece = piece.drop_front();
    }
    result.insert(result.end(), piece.begin(), piece.end());
  }
  for (Token &token : result) {
    token.isFromMacro = true;
    token.startsLine = false;
  }
  return result;
}

void Macros::paste(Token &left, const Token &right) {
  const std::string text = (left.text() + right.text()).str();
  if (text.size() > kMaxTokenLength)
    diags_.report(Diag::TooMany, left.range, kMaxTokenLength, "characters in a token").stop();
  spend(text.size() / 8, left.range);

  Lexer lexer(text, 0, names_);
  const Token pasted = lexer.next();
  const bool isValid = pasted.text() == text && !pasted.is(Tok::OpenComment);
  if (!isValid)
    diags_.report(Diag::BadPaste, left.range, left.text(), right.text());
  left.kind = isValid ? pasted.kind : Tok::Invalid;
  left.name = isValid ? pasted.name : nullptr;
  left.isSpent = false;
}

} // namespace glslcl::glsl
