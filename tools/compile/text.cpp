// Escapes for make, C strings and comments.
#include "text.h"

#include <cstdio>
#include <stdexcept>

namespace glslcl::driver {
namespace {

std::string makeWord(const std::string &name) {
  std::string word;
  size_t backslashes = 0; // just before; make halves a run of them in front of a special character
  for (char c : name) {
    if (c == '\n' || c == '\r')
      throw std::runtime_error("a dependency file cannot name a file with a line break in it");
    if (c == ' ' || c == '\t' || c == '#' || c == ':')
      word.append(backslashes + 1, '\\');
    word.append(c == '$' ? 2 : 1, c);
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return word.append(backslashes, '\\');
}

} // namespace

std::string makeRule(const std::string &target, const std::vector<std::string> &sources,
                     const std::vector<std::string> &headers, bool phonyHeaders) {
  std::string rule = makeWord(target) + ':', phonies;
  for (const std::string &source : sources)
    rule += ' ' + makeWord(source);
  for (const std::string &header : headers) {
    rule += ' ' + makeWord(header);
    if (phonyHeaders)
      phonies += makeWord(header) + ":\n";
  }
  return rule + '\n' + phonies;
}

std::string cString(std::string_view text) {
  std::string literals = "\"";
  for (size_t i = 0; i < text.size(); ++i) {
    auto c = static_cast<unsigned char>(text[i]);
    char octal[5];
    if (c == '\n')
      literals += i + 1 < text.size() ? "\\n\"\n\"" : "\\n";
    else if (c == '"' || c == '\\' || (c == '?' && i && text[i - 1] == '?')) // no trigraphs
      literals += {'\\', text[i]};
    else if (c < ' ' || c > '~')
      literals.append(octal, std::snprintf(octal, sizeof octal, "\\%03o", c));
    else
      literals += text[i];
  }
  return literals + "\"\n";
}

std::string wordList(std::string_view text) {
  std::string list;
  for (size_t first = 0; first <= text.size(); first += 4) {
    unsigned word = 0;
    for (size_t i = first; i < first + 4 && i < text.size(); ++i)
      word |= unsigned{static_cast<unsigned char>(text[i])} << 8 * (i - first);
    char digits[11];
    list += first == 0 ? "" : first % 32 == 0 ? ",\n" : ",";
    list.append(digits, std::snprintf(digits, sizeof digits, "0x%08x", word));
  }
  return list + '\n';
}

std::string asComments(const Source &source) {
  std::string comments, line;
  for (char c : source.name + ":\n" + source.text + '\n') {
    if (c != '\n') {
      line += static_cast<unsigned char>(c) < ' ' && c != '\t' ? ' ' : c;
      continue;
    }
    line.erase(line.find_last_not_of(" \t") + 1);
    bool wouldSplice = line.ends_with('\\') || line.ends_with("?\?/");
    comments += "//" + (line.empty() ? "" : ' ' + line) + (wouldSplice ? " //\n" : "\n");
    line.clear();
  }
  return comments;
}

} // namespace glslcl::driver
