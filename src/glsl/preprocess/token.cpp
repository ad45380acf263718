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

Name *Names::get(llvm::StringRef text) {
  const auto [entry, isNew] = table_.try_emplace(text);
  Name &name = entry->second;
  name.text = entry->first();
  if (isNew && name.belongsToKhronos() && watcher_)
    watcher_(name);
  return &name;
}

void Names::watchReserved(std::function<void(Name &)> visit) {
  watcher_ = std::move(visit);
  std::vector<Name *> reserved; // listed first, because the watcher may add names
  for (auto &entry : table_)
    if (entry.second.belongsToKhronos())
      reserved.push_back(&entry.second);
  for (Name *name : reserved)
    watcher_(*name);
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
