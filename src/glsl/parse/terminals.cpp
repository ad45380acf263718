// Turns the preprocessor's tokens into the grammar's terminals: keywords, type names and literals.
#include "glsl/parse/parser.h"
#include "glsl/preprocess/refused.h"
#include "glsl/source/limits.h"
#include "glsl/source/print_calls.h"

#include <llvm/Support/MathExtras.h>

#include <charconv>
#include <cmath>
#include <utility>

namespace glslcl::glsl {
namespace {

constexpr Parser::Terminal::token_kind_type kTerminals[] = {
#define TOKEN(NAME, SPELLING, TERMINAL, PRECEDENCE) Parser::Terminal::TERMINAL,
#include "glsl/preprocess/tokens.def"
};

// The grammar lists these terminals in the order of Word.
static_assert(Parser::Terminal::WHILE - Parser::Terminal::LAYOUT ==
              static_cast<int>(Word::While) - static_cast<int>(Word::Layout));

constexpr size_t kLongestEsIdentifier = 1024; // GLSL ES 3.00, section 3.8

// Rounds once, and ignores the locale. A number that is too large becomes infinity, and one that is
// too small becomes zero.
template <class Real>
std::optional<double> realValue(llvm::StringRef digits) {
  Real value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (end != digits.end())
    return std::nullopt;
  if (error == std::errc())
    return value;
  const llvm::StringRef significant = digits.ltrim('0');
  long double wide = significant.front() == '.' || significant.contains('-') ? 0 : HUGE_VALL;
  std::from_chars(digits.begin(), digits.end(), wide);
  return static_cast<Real>(wide);
}

} // namespace

// Takes token_ into account, now that the parser is past it.
void Parser::trackBrackets() {
  if (token_.is(Tok::LeftParen) || token_.is(Tok::LeftBracket)) {
    const bool isLayout =
        previous_.isWord("layout") && language_.has(previous_.name->keyword->availability);
    brackets_.push_back(isLayout                  ? Bracket::Layout
                        : previous_.isWord("for") ? Bracket::ForHeader
                                                  : Bracket::Plain);
  } else if (token_.is(Tok::LeftBrace)) {
    const bool isInitializer = previous_.is(Tok::Assign) ||
                               (!brackets_.empty() && brackets_.back() == Bracket::Initializer);
    brackets_.push_back(isInitializer ? Bracket::Initializer : Bracket::Body);
    braces_.push_back(
        {token_.range, previous_.isWord("struct") || beforePrevious_.isWord("struct")});
  } else if (token_.is(Tok::RightParen) || token_.is(Tok::RightBracket)) {
    if (!brackets_.empty() && brackets_.back() < Bracket::Initializer)
      brackets_.pop_back();
  } else if (token_.is(Tok::RightBrace)) {
    closedStruct_ = !braces_.empty() && braces_.back().isOfStruct;
    if (!braces_.empty())
      braces_.pop_back();
    while (!brackets_.empty() && brackets_.back() < Bracket::Initializer)
      brackets_.pop_back();
    if (!brackets_.empty())
      brackets_.pop_back();
  }
}

void Parser::advance() {
  trackBrackets();
  beforePrevious_ = std::exchange(previous_, token_);
  token_ = preprocessor_.next();
  if (token_.is(Tok::Identifier) && !token_.name->isClassified)
    classify(*token_.name, module_.types);
}

// A list of declarators may start with a comma, as in `float, a;` and `struct S { int i; }, s;`.
// The grammar could not tell that from the comma operator, so the comma is hidden from it.
bool Parser::followsBareType() const {
  const bool isType = previous_.is(Tok::Identifier) && previous_.name->type &&
                      language_.has(availabilityOf(*previous_.name).value_or(since(0)));
  return (isType || (previous_.is(Tok::RightBrace) && closedStruct_)) &&
         (brackets_.empty() || brackets_.back() == Bracket::Body ||
          brackets_.back() == Bracket::ForHeader);
}

int Parser::nextTerminal(Grammar::semantic_type &value, SourceRange &range) {
  if (std::exchange(mustResume_, false)) {
    range = repeatsToken_ ? previous_.range : token_.range;
    return Terminal::RESUME;
  }
  if (!std::exchange(repeatsToken_, false))
    advance();
  if (token_.is(Tok::Comma) && followsBareType())
    advance();
  range = token_.range;
  if (token_.is(Tok::Identifier))
    return wordTerminal(value);
  if (token_.is(Tok::String) && previous_.is(Tok::LeftParen) &&
      beforePrevious_.isWord(kPrintFunction)) {
    value.name = token_.name;
    return Terminal::IDENTIFIER;
  }
  if (token_.is(Tok::Integer) || token_.is(Tok::Real)) {
    ir::Constant *constant = token_.is(Tok::Real) ? realLiteral() : integerLiteral();
    value.expr = make(ast::Expr{.kind = ast::Expr::Literal, .range = range, .value = constant});
  } else {
    value.op = token_.kind;
  }
  return kTerminals[static_cast<unsigned>(token_.kind)];
}

int Parser::wordTerminal(Grammar::semantic_type &value) {
  Name &name = *token_.name;
  value.name = &name;
  const size_t longest = language_.isEs() ? kLongestEsIdentifier : kMaxTokenLength;
  if (name.text.size() > longest)
    diags_.report(Diag::TooMany, token_.range, longest, "characters in an identifier");

  // Of the SPIR-V intrinsics there are only the dot products, whose literal says nothing new.
  if (name.refused && name.text == "spirv_instruction")
    return Terminal::SPIRV_INSTRUCTION;
  if (name.refused && name.text == "spirv_literal") {
    value.word = Word::Const;
    return Terminal::QUALIFIER;
  }
  if (name.refused)
    diags_
        .report(Diag::RefusedFeature, token_.range, name.text, name.refused->feature,
                name.refused->name)
        .stop();

  // The names of layout qualifiers are never keywords.
  const bool namesLayout = !brackets_.empty() && brackets_.back() == Bracket::Layout &&
                           (previous_.is(Tok::LeftParen) || previous_.is(Tok::Comma));
  const std::optional<Availability> availability = availabilityOf(name);
  if (!availability || namesLayout)
    return Terminal::IDENTIFIER;
  if (!language_.has(*availability))
    return isReserved(name, language_) ? Terminal::YYUNDEF : Terminal::IDENTIFIER;
  preprocessor_.noteUse(*availability, token_.range);
  if (name.type)
    return Terminal::TYPE_NAME;

  const Word word = name.keyword->word;
  if (word == Word::True || word == Word::False) {
    value.expr = make(ast::Expr{.kind = ast::Expr::Literal,
                                .range = token_.range,
                                .value = module_.boolean(word == Word::True)});
    return Terminal::LITERAL;
  }
  value.word = word;
  if (word < Word::Layout)
    return Terminal::QUALIFIER;
  return Terminal::LAYOUT + static_cast<int>(word) - static_cast<int>(Word::Layout);
}

void Parser::require(const Availability &feature, llvm::StringRef what) {
  if (!language_.has(feature))
    diags_.report(Diag::Unavailable, token_.range, what, language_.whyNot(feature));
}

// GLSL 4.60, section 4.1.3. A literal gives its 32 bits unchanged, so 0xffffffff is -1.
ir::Constant *Parser::integerLiteral() {
  llvm::StringRef digits = token_.text();
  const unsigned bytes = digits.consume_back_insensitive("l")   ? 8
                         : digits.consume_back_insensitive("s") ? 2
                                                                : 4;
  const bool isUnsigned = digits.consume_back_insensitive("u");
  const std::optional<uint64_t> value = integerValue(digits);
  if (!value) {
    diags_.report(Diag::BadNumber, token_.range, token_.text());
    return nullptr;
  }
  if (bytes != 4) {
    const ir::Type *type = module_.types.scalar(
        ir::scalarOf(isUnsigned ? ir::NumberKind::Unsigned : ir::NumberKind::Signed, bytes));
    require(explicitArithmeticOf(type->scalar()), "a literal of type '" + type->name() + "'");
    if (uint64_t exact = 0; digits.getAsInteger(0, exact) || !llvm::isUIntN(8 * bytes, exact))
      diags_.report(Diag::SizedLiteralTooLarge, token_.range, token_.text(), 8 * bytes);
    return module_.scalarBits(type, *value);
  }
  if (isUnsigned)
    require(since(130, 300), "an unsigned literal");
  if (*value > UINT32_MAX)
    diags_.report(language_.atLeast(130, 300) ? Diag::LiteralTooLarge : Diag::LiteralTruncated,
                  token_.range, token_.text());
  const auto bits = static_cast<uint32_t>(*value);
  return isUnsigned ? module_.u32(bits) : module_.i32(static_cast<int32_t>(bits));
}

// GLSL 4.60, section 4.1.4.
ir::Constant *Parser::realLiteral() {
  llvm::StringRef digits = token_.text();
  const bool isDouble = digits.consume_back("lf") || digits.consume_back("LF");
  const bool isHalf = !isDouble && (digits.consume_back("hf") || digits.consume_back("HF"));
  const ir::Scalar scalar = isDouble ? ir::Scalar::Double
                            : isHalf ? ir::Scalar::Half
                                     : ir::Scalar::Float;
  if (isHalf)
    require(explicitArithmeticOf(scalar), "the suffix 'hf'");
  else if (isDouble)
    require(availabilityOf(*module_.types.scalar(ir::Scalar::Double)), "the suffix 'lf'");
  else if (digits.consume_back_insensitive("f") && !language_.atLeast(120, 300))
    diags_.report(Diag::EarlyFloatSuffix, token_.range, language_.name());

  const std::optional<double> value =
      isDouble || isHalf ? realValue<double>(digits) : realValue<float>(digits);
  if (!value) {
    diags_.report(Diag::BadNumber, token_.range, token_.text());
    return nullptr;
  }
  return module_.real(module_.types.scalar(scalar), *value);
}

} // namespace glslcl::glsl
