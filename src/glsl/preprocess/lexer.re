// The tokens of GLSL 4.60, sections 3.1 to 3.4, 4.1.3 and 4.1.4.
#include "glsl/preprocess/lexer.h"

namespace glslcl::glsl {

Lexer::Lexer(llvm::StringRef text, uint32_t base, Names &names) : names_(&names), base_(base) {
  if (text.contains('\\')) {
    joinContinuedLines(text);
    text = {joined_.data(), joined_.size() - 1};
  }
  begin_ = cursor_ = text.begin();
  end_ = text.end();
}

// A backslash before a line break joins the lines, even inside a token or a comment.
void Lexer::joinContinuedLines(llvm::StringRef text) {
  const size_t length = text.size();
  joined_.reserve(length + 1);
  while (!text.empty()) {
    const auto [run, rest] = text.split('\\');
    const bool hasBackslash = run.size() != text.size();
    joined_.insert(joined_.end(), run.begin(), run.end());
    text = rest;
    if (text.consume_front("\r\n") || text.consume_front("\n") || text.consume_front("\r"))
      splices_.push_back({static_cast<uint32_t>(joined_.size()),
                          static_cast<uint32_t>(length - text.size() - joined_.size())});
    else if (hasBackslash)
      joined_.push_back('\\');
  }
  joined_.push_back('\0');
}

// Positions are asked for in ascending order.
uint32_t Lexer::positionOf(const char *at) {
  const uint32_t offset = at - begin_;
  while (splicesPassed_ < splices_.size() && splices_[splicesPassed_].offset <= offset)
    ++splicesPassed_;
  return base_ + offset + (splicesPassed_ ? splices_[splicesPassed_ - 1].removed : 0);
}

Token Lexer::next() {
  const char *previousEnd = cursor_, *start = nullptr;
  Token token{.kind = scan(start), .afterSpace = start != previousEnd, .startsLine = atLineStart_};
  atLineStart_ = token.is(Tok::Newline);
  token.range.begin = positionOf(start);
  token.range.end = token.is(Tok::End) ? token.range.begin : positionOf(cursor_ - 1) + 1;
  if (token.kind >= Tok::Identifier && token.kind <= Tok::Stray)
    token.name = names_->get({start, static_cast<size_t>(cursor_ - start)});
  return token;
}

std::optional<llvm::StringRef> Lexer::angledName() {
  const llvm::StringRef rest(cursor_, end_ - cursor_);
  const size_t close = rest.find_first_of(">\r\n");
  if (close == llvm::StringRef::npos || rest[close] != '>')
    return std::nullopt;
  cursor_ += close + 1;
  return rest.take_front(close);
}

// A number takes any letters that follow it, so that a bad suffix is reported as one.
Tok Lexer::scan(const char *&start) {
  const char *marker = nullptr;
  for (;;) {
    start = cursor_;
    /*!re2c
      re2c:define:YYCTYPE = "unsigned char";
      re2c:define:YYCURSOR = cursor_;
      re2c:define:YYMARKER = marker;
      re2c:define:YYLIMIT = end_;
      re2c:yyfill:enable = 0;
      re2c:eof = 0;

      digits   = [0-9]+;
      word     = [A-Za-z0-9_]*;
      exponent = [eE] [+-]? digits;
      real     = (digits "." digits? | "." digits) exponent? | digits exponent;

      $                  { return Tok::End; }
      [ \t\v\f]+         { continue; }
      "//" [^\r\n]*      { continue; }
      "/*" {
        const size_t close = llvm::StringRef(cursor_, end_ - cursor_).find("*" "/");
        cursor_ = close == llvm::StringRef::npos ? end_ : cursor_ + close + 2;
        if (close == llvm::StringRef::npos)
          return Tok::OpenComment;
        continue;
      }
      "\r\n" | [\r\n]    { return Tok::Newline; }
      [A-Za-z_] word     { return Tok::Identifier; }
      real word          { return Tok::Real; }
      [0-9] word         { return Tok::Integer; }
      ["] [^"\r\n]* ["]  { return Tok::String; }

      "#"   { return Tok::Hash; }
      "##"  { return Tok::Paste; }
      "("   { return Tok::LeftParen; }
      ")"   { return Tok::RightParen; }
      "["   { return Tok::LeftBracket; }
      "]"   { return Tok::RightBracket; }
      "{"   { return Tok::LeftBrace; }
      "}"   { return Tok::RightBrace; }
      "."   { return Tok::Dot; }
      ","   { return Tok::Comma; }
      ":"   { return Tok::Colon; }
      ";"   { return Tok::Semicolon; }
      "?"   { return Tok::Question; }
      "++"  { return Tok::Increment; }
      "--"  { return Tok::Decrement; }
      "!"   { return Tok::Bang; }
      "~"   { return Tok::Tilde; }
      "*"   { return Tok::Star; }
      "/"   { return Tok::Slash; }
      "%"   { return Tok::Percent; }
      "+"   { return Tok::Plus; }
      "-"   { return Tok::Minus; }
      "<<"  { return Tok::ShiftLeft; }
      ">>"  { return Tok::ShiftRight; }
      "&"   { return Tok::Ampersand; }
      "^"   { return Tok::Caret; }
      "|"   { return Tok::Bar; }
      "*="  { return Tok::StarAssign; }
      "/="  { return Tok::SlashAssign; }
      "%="  { return Tok::PercentAssign; }
      "+="  { return Tok::PlusAssign; }
      "-="  { return Tok::MinusAssign; }
      "<<=" { return Tok::ShiftLeftAssign; }
      ">>=" { return Tok::ShiftRightAssign; }
      "&="  { return Tok::AmpersandAssign; }
      "^="  { return Tok::CaretAssign; }
      "|="  { return Tok::BarAssign; }
      "="   { return Tok::Assign; }
      "<"   { return Tok::Less; }
      ">"   { return Tok::Greater; }
      "<="  { return Tok::LessEqual; }
      ">="  { return Tok::GreaterEqual; }
      "=="  { return Tok::Equal; }
      "!="  { return Tok::NotEqual; }
      "&&"  { return Tok::AndAnd; }
      "^^"  { return Tok::XorXor; }
      "||"  { return Tok::OrOr; }

      [\x80-\xFF]+ { return Tok::Stray; }
      *            { return Tok::Stray; }
    */
  }
}

} // namespace glslcl::glsl
