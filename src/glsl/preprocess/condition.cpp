#include "glsl/preprocess/condition.h"

#include "glsl/source/limits.h"

#include <llvm/Support/SaveAndRestore.h>

namespace glslcl::glsl {
namespace {

constexpr uint8_t kConditionPrecedence[] = {
#define TOKEN(NAME, SPELLING, TERMINAL, PRECEDENCE) PRECEDENCE,
#include "glsl/preprocess/tokens.def"
};

// Arithmetic wraps. The divisor is not zero.
int64_t applyInCondition(Tok op, int64_t a, int64_t b) {
  const auto x = static_cast<uint64_t>(a), y = static_cast<uint64_t>(b);
  // clang-format off
  switch (op) {
  case Tok::Star:         return x * y;
  case Tok::Slash:        return b == -1 ? 0 - x : a / b;
  case Tok::Percent:      return b == -1 ? 0 : a % b;
  case Tok::Plus:         return x + y;
  case Tok::Minus:        return x - y;
  case Tok::ShiftLeft:    return x << (y & 63);
  case Tok::ShiftRight:   return a >> (y & 63);
  case Tok::Less:         return a < b;
  case Tok::Greater:      return a > b;
  case Tok::LessEqual:    return a <= b;
  case Tok::GreaterEqual: return a >= b;
  case Tok::Equal:        return a == b;
  case Tok::NotEqual:     return a != b;
  case Tok::Ampersand:    return a & b;
  case Tok::Caret:        return a ^ b;
  case Tok::Bar:          return a | b;
  case Tok::AndAnd:       return a && b;
  default:                return a || b;
  }
  // clang-format on
}

struct ConditionParser {
  llvm::ArrayRef<Token> &tokens;
  SourceRange last;
  bool namesAreErrors;
  Diagnostics &diags;
  bool failed = false;
  bool isEvaluated = true; // false in an operand that && or || skips
  unsigned depth = 0;

  Token take() {
    if (tokens.empty())
      return {.range = {last.end, last.end}};
    const Token token = tokens.front();
    tokens = tokens.drop_front();
    last = token.range;
    return token;
  }

  template <class... Args>
  int64_t fail(Diag id, SourceRange range, const Args &...args) {
    if (!failed)
      diags.report(id, range, args...);
    failed = true;
    tokens = {};
    return 0;
  }

  int64_t literal(const Token &token) {
    llvm::StringRef digits = token.text();
    digits.consume_back_insensitive("u");
    const std::optional<uint64_t> value = integerValue(digits);
    return value ? *value : fail(Diag::BadNumber, token.range, token.text());
  }

  int64_t unary() {
    const llvm::SaveAndRestore<unsigned> nested(depth, depth + 1);
    const Token token = take();
    if (depth > kMaxNesting)
      return fail(Diag::NestedTooDeeply, token.range, "preprocessor expressions", kMaxNesting);
    switch (token.kind) {
    case Tok::Integer:
      return literal(token);
    case Tok::Identifier:
      return namesAreErrors && isEvaluated
                 ? fail(Diag::UndefinedInCondition, token.range, token.text())
                 : 0;
    case Tok::Plus:
      return unary();
    case Tok::Minus:
      return applyInCondition(Tok::Minus, 0, unary());
    case Tok::Tilde:
      return ~unary();
    case Tok::Bang:
      return unary() == 0;
    case Tok::LeftParen: {
      const int64_t value = binary(1);
      const Token close = take();
      return close.is(Tok::RightParen) ? value : fail(Diag::Expected, close.range, "')'");
    }
    default:
      return fail(Diag::Expected, token.range, "an integer expression");
    }
  }

  int64_t binary(unsigned lowest) {
    int64_t left = unary();
    while (!tokens.empty()) {
      const unsigned precedence = kConditionPrecedence[static_cast<unsigned>(tokens.front().kind)];
      if (precedence < lowest)
        break;
      const Token op = take();
      const bool skips = op.is(left ? Tok::OrOr : Tok::AndAnd);
      const llvm::SaveAndRestore<bool> evaluated(isEvaluated, isEvaluated && !skips);
      const int64_t right = binary(precedence + 1);
      if (right != 0 || !(op.is(Tok::Slash) || op.is(Tok::Percent)))
        left = applyInCondition(op.kind, left, right);
      else if (isEvaluated)
        return fail(Diag::ConditionDividesByZero, op.range);
    }
    return left;
  }
};

} // namespace

std::optional<int64_t> evaluateCondition(llvm::ArrayRef<Token> &tokens, SourceRange directive,
                                         bool namesAreErrors, Diagnostics &diags) {
  ConditionParser parser{tokens, directive, namesAreErrors, diags};
  const int64_t value = parser.binary(1);
  return parser.failed ? std::nullopt : std::optional(value);
}

} // namespace glslcl::glsl
