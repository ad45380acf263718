#include "glsl/source/sources.h"

#include <algorithm>

namespace glslcl::glsl {
namespace {

// Counts from 1. A line ends in LF, CR LF or a lone CR.
size_t physicalLine(SourceFile &file, uint32_t offset) {
  if (file.lineStarts.empty()) {
    file.lineStarts.push_back(0);
    for (uint32_t i = 0; i < file.text.size(); ++i)
      if (file.text[i] == '\n' || (file.text[i] == '\r' && file.text[i + 1] != '\n'))
        file.lineStarts.push_back(i + 1);
  }
  return std::upper_bound(file.lineStarts.begin(), file.lineStarts.end(), offset) -
         file.lineStarts.begin();
}

} // namespace

SourceFile &Sources::add(std::string name, std::string text, SourceRange includedAt) {
  SourceFile &file =
      files_.emplace_back(SourceFile{std::move(name), std::move(text), next_, includedAt});
  next_ += file.text.size() + 1; // the end of a file is a position too
  return file;
}

SourceFile &Sources::fileAt(uint32_t position) {
  return *std::prev(std::partition_point(
      files_.begin(), files_.end(), [&](const SourceFile &file) { return file.base <= position; }));
}

void Sources::markLine(uint32_t position, int64_t line, llvm::StringRef name) {
  SourceFile &file = fileAt(position);
  const uint32_t offset = position - file.base;
  const int64_t shift = line - static_cast<int64_t>(physicalLine(file, offset));
  name = name.empty() ? locateLine(position).name : llvm::StringRef(lineNames_.emplace_back(name));
  file.marks.push_back({offset, shift, name});
}

uint32_t Sources::addExpansion(SourceRange name, SourceRange body, SourceRange use) {
  const uint32_t base = nextInMacro_, size = body.end - body.begin + 1;
  if (size > UINT32_MAX - base)
    return 0;
  expansions_.push_back({base, name, body, use, inFile(use)});
  nextInMacro_ += size;
  return base;
}

const Sources::Expansion &Sources::expansionAt(uint32_t position) const {
  return *std::prev(
      std::partition_point(expansions_.begin(), expansions_.end(),
                           [&](const Expansion &each) { return each.base <= position; }));
}

SourceRange Sources::inFile(SourceRange range) const {
  const bool isEmpty = range.begin == range.end; // it marks the place after a token
  if (range.end >= kFirstMacroPosition)
    range.end = expansionAt(range.end).outermostUse.end;
  if (range.isFromMacro())
    range.begin = isEmpty ? range.end : expansionAt(range.begin).outermostUse.begin;
  return range;
}

std::vector<MacroStep> Sources::macroSteps(SourceRange range) {
  std::vector<MacroStep> steps;
  while (range.isFromMacro() && range.begin != range.end) {
    const Expansion &expansion = expansionAt(range.begin);
    const uint32_t begin = range.begin - expansion.base + expansion.body.begin;
    const uint32_t length = range.end - range.begin;
    const bool endsInBody = length <= expansion.body.end - begin;
    steps.push_back({text(expansion.name), {begin, begin + (endsInBody ? length : 1)}});
    range = expansion.use;
  }
  std::reverse(steps.begin(), steps.end());
  return steps;
}

Position Sources::locateLine(uint32_t position) {
  position = inFile({position, 0}).begin;
  SourceFile &file = fileAt(position);
  const uint32_t offset = position - file.base;
  const size_t line = physicalLine(file, offset);
  Position result{.file = &file, .name = file.name, .line = static_cast<int64_t>(line)};
  result.byteInLine = offset - file.lineStarts[line - 1];

  auto mark = std::partition_point(file.marks.begin(), file.marks.end(),
                                   [&](const auto &each) { return each.offset <= offset; });
  if (mark != file.marks.begin()) {
    result.name = std::prev(mark)->name;
    result.line += std::prev(mark)->shift;
  }
  return result;
}

Position Sources::locate(uint32_t position) {
  position = inFile({position, 0}).begin;
  Position result = locateLine(position);
  const llvm::StringRef rest =
      llvm::StringRef(result.file->text).substr(position - result.file->base - result.byteInLine);
  result.lineText = rest.take_until([](char c) { return c == '\n' || c == '\r'; });
  result.column = 1 + countCharacters(rest.take_front(result.byteInLine));
  return result;
}

llvm::StringRef Sources::text(SourceRange range) {
  if (!range)
    return {};
  range = inFile(range);
  const SourceFile &file = fileAt(range.begin);
  return llvm::StringRef(file.text).slice(range.begin - file.base,
                                          std::max(range.begin, range.end) - file.base);
}

unsigned countCharacters(llvm::StringRef text) {
  return std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xC0) != 0x80; });
}

bool isUtf16(llvm::StringRef text) {
  return text.size() >= 2 &&
         (text.take_front(2) == "\xFF\xFE" || text.take_front(2) == "\xFE\xFF" ||
          (text[0] == '\0') != (text[1] == '\0'));
}

} // namespace glslcl::glsl
