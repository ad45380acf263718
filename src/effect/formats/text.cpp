// Takes the text of an effect's files apart.
#include "effect/formats/text.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>

namespace glslcl::effect {
namespace {

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

std::string placeText(const FileLine &place) {
  return place.line ? place.file + ':' + std::to_string(place.line) : place.file;
}

} // namespace

void refuseAt(const FileLine &place, const std::string &message) {
  if (place.file.empty())
    refuse(message);
  const std::string rendered = placeText(place) + ": error: " + message;
  throw Error(Error::Kind::Compile, rendered,
              {{Severity::Error, place.file, place.line, 0, message, rendered + '\n'}});
}

std::string warningAt(const FileLine &place, const std::string &message) {
  return placeText(place) + ": " + message;
}

std::vector<Line> linesOf(const Text &text) {
  std::vector<Line> lines;
  llvm::StringRef rest = text.text;
  for (unsigned number = text.place.line; !rest.empty(); ++number) {
    lines.push_back({{}, {text.place.file, number}});
    std::tie(lines.back().text, rest) = rest.split('\n');
  }
  return lines;
}

std::string besideFile(const std::string &base, llvm::StringRef path) {
  std::string portable = path.str();
  std::ranges::replace(portable, '\\', '/');
  return (std::filesystem::path(base).parent_path() / portable).generic_string();
}

std::string lowerExtension(std::string_view path) {
  return llvm::StringRef(std::filesystem::path(path).extension().string()).lower();
}

Text normalizedText(const std::string &path, std::string_view bytes) {
  if (isSpirv(bytes))
    return {{path, 1}, std::string(bytes)};
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
    refuseAt({path}, "the file is UTF-16; save it as UTF-8");
  if (bytes.starts_with("\xef\xbb\xbf"))
    bytes.remove_prefix(3);
  Text result = {{path, 1}};
  result.text.reserve(bytes.size());
  for (size_t at = 0; at < bytes.size(); ++at) {
    if (bytes.substr(at).starts_with("\xc2\xa0")) { // a no-break space, as copied from a web page
      result.text += ' ';
      ++at;
    } else if (!bytes.substr(at).starts_with("\r\n")) {
      result.text += bytes[at] == '\r' ? '\n' : bytes[at];
    }
  }
  return result;
}

std::vector<llvm::StringRef> wordsOf(llvm::StringRef text, llvm::StringRef separators) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text, words, separators);
  return {words.begin(), words.end()};
}

std::optional<double> numberIn(llvm::StringRef word) {
  word.consume_front("+");
  double value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  return error == std::errc() && end == word.end() && std::isfinite(value) ? std::optional(value)
                                                                           : std::nullopt;
}

std::optional<double> typedNumberIn(llvm::StringRef word, const std::string &subject,
                                    const FileLine &place, std::vector<std::string> &warnings) {
  constexpr size_t kMostDigits = 64;
  if (const std::optional<double> plain = numberIn(word.trim().rtrim("f;")))
    return plain;
  std::string digits = word.trim().take_front(kMostDigits).str();
  std::ranges::replace(digits, ',', '.');
  while (!digits.empty() && !numberIn(digits))
    digits.pop_back();
  warnings.push_back(warningAt(place, subject + " has " + inQuotes(word) +
                                          (digits.empty() ? ", which is no number and is ignored"
                                                          : ", which is read as " + digits)));
  return numberIn(digits);
}

std::optional<bool> truthIn(llvm::StringRef word) {
  const std::string lower = word.trim().lower();
  if (lower == "true" || lower == "yes" || lower == "1")
    return true;
  if (lower == "false" || lower == "no" || lower == "0")
    return false;
  return std::nullopt;
}

bool isIdentifier(llvm::StringRef word) {
  return !word.empty() && !llvm::isDigit(word[0]) && std::ranges::all_of(word, isWordCharacter);
}

std::string withoutComments(std::string_view code) {
  std::string result(code);
  for (size_t at = 0; (at = code.find('/', at)) < code.size() - 1 && !code.empty();) {
    if (code[at + 1] != '/' && code[at + 1] != '*') {
      ++at;
      continue;
    }
    const std::string_view close = code[at + 1] == '*' ? "*/" : "\n";
    const size_t found = code.find(close, at + 2);
    for (const size_t end = found < code.size() ? found + close.size() : code.size(); at < end;
         ++at)
      if (result[at] != '\n')
        result[at] = ' ';
  }
  return result;
}

bool mentions(std::string_view code, std::string_view identifier) {
  for (size_t at = 0; (at = code.find(identifier, at)) != std::string_view::npos; ++at) {
    const size_t end = at + identifier.size();
    if ((at == 0 || !isWordCharacter(code[at - 1])) &&
        (end == code.size() || !isWordCharacter(code[end])))
      return true;
  }
  return false;
}

std::optional<llvm::StringRef> directiveOn(llvm::StringRef line, llvm::StringRef name) {
  line = line.ltrim();
  if (!line.consume_front("#"))
    return std::nullopt;
  line = line.ltrim();
  if (!line.consume_front(name) || (!line.empty() && isWordCharacter(line[0])))
    return std::nullopt;
  return line.trim();
}

} // namespace glslcl::effect
