#include "opencl/print/text.h"

#include "glsl/ir/limits.h"

#include <llvm/ADT/StringExtras.h>

#include <charconv>

namespace glslcl::opencl {

// Each character of output is stored three times: in its expression, in its function's body and in
// the whole function.
constexpr size_t kCopiesOfOutput = 3;

static size_t sizeOf(llvm::ArrayRef<StringRef> parts) {
  size_t size = 0;
  for (StringRef part : parts)
    size += part.size();
  return size;
}

static char *copyAll(llvm::ArrayRef<StringRef> parts, char *to) {
  for (StringRef part : parts)
    to = llvm::copy(part, to);
  return to;
}

StringRef Texts::concatenate(llvm::ArrayRef<StringRef> parts) {
  size_t size = sizeOf(parts);
  ir::checkOutputSize((arena_.getBytesAllocated() + size) / kCopiesOfOutput);
  char *first = arena_.Allocate<char>(size + 1); // so that no two texts share an address
  copyAll(parts, first);
  return {first, size};
}

StringRef Texts::join(llvm::ArrayRef<StringRef> items, StringRef separator) {
  llvm::SmallVector<StringRef, 16> parts;
  for (StringRef item : items)
    parts.append({separator, item});
  return items.empty() ? "" : concatenate(llvm::ArrayRef<StringRef>(parts).drop_front());
}

StringRef Texts::decimal(int64_t number) {
  char digits[20];
  return StringRef(digits, std::to_chars(digits, std::end(digits), number).ptr - digits)
      .copy(arena_);
}

void Lines::addLine(llvm::ArrayRef<StringRef> parts) {
  constexpr unsigned kDeepestIndent = 32;
  text += mark;
  size_t start = text.size(), indent = 2 * size_t{std::min(depth, kDeepestIndent)};
  text.resize_for_overwrite(start + indent + sizeOf(parts) + 1);
  *copyAll(parts, std::fill_n(&text[start], indent, ' ')) = '\n';
  ir::checkOutputSize(text.size());
}

StringRef Namer::unique(Texts &texts, StringRef prefix, StringRef hint) {
  auto [stem, isNew] = taken_.try_emplace(identifierFrom(prefix, hint), 1);
  llvm::StringMapEntry<unsigned> &first = *stem; // unlike the iterator, it survives insertions
  StringRef name = texts(first.getKey());
  while (!isNew) {
    name = texts(first.getKey(), "_", texts.decimal(++first.second));
    isNew = taken_.try_emplace(name, 1).second;
  }
  return name;
}

StringRef bare(StringRef expression) {
  if (expression.size() <= 2 || expression.front() != '(' || expression.back() != ')')
    return expression;
  StringRef inner = expression.drop_front().drop_back();
  int depth = 0;
  for (char c : inner)
    if ((c == '(' || c == ')') && (depth += c == '(' ? 1 : -1) < 0)
      return expression;
  return inner;
}

llvm::SmallString<64> identifierFrom(StringRef prefix, StringRef hint) {
  constexpr size_t kLongestHint = 200;
  llvm::SmallString<64> name(prefix);
  for (char c : hint.take_front(kLongestHint))
    name += llvm::isAlnum(c) ? c : '_';
  return name;
}

} // namespace glslcl::opencl
