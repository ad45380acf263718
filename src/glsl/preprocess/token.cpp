#include "glsl/preprocess/token.h"

#include <charconv>

namespace glslcl::glsl {

llvm::StringRef spelling(Tok kind) {
  static constexpr llvm::StringLiteral kSpellings[] = {
#define TOKEN(NAME, SPELLING, ...) SPELLING,
#include "glsl/preprocess/tokens.def"
  };
  return kSpellings[static_cast<unsigned>(kind)];
}

std::optional<uint64_t> integerValue(llvm::StringRef digits) {
  const int base = digits.consume_front_insensitive("0x") ? 16 : digits.front() == '0' ? 8 : 10;
  uint64_t value = UINT64_MAX; // from_chars leaves it if the number is too large
  if (digits.empty() ||
      std::from_chars(digits.begin(), digits.end(), value, base).ptr != digits.end())
    return std::nullopt;
  return value;
}

} // namespace glslcl::glsl
