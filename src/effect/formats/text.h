// An effect's files as text, with errors that give the file and the line.
#pragma once

#include "effect/errors.h"

#include <glslcl/effect.hpp>
#include <llvm/ADT/StringRef.h>

namespace glslcl::effect {

struct FileLine {
  std::string file;
  unsigned line = 0; // 0 for the whole file
};

[[noreturn]] void refuseAt(const FileLine &place, const std::string &message);
std::string warningAt(const FileLine &place, const std::string &message);

// A file or a run of its lines, with '\n' for line ends and no byte-order mark.
struct Text {
  FileLine place; // of its first line
  std::string text;
};

struct Line {
  llvm::StringRef text; // without the line end
  FileLine place;
};
std::vector<Line> linesOf(const Text &text);
std::vector<Line> linesOf(Text &&) = delete; // the lines point into it

// `path` as the file `base` means it. Backslashes count as slashes. Any ".." stays, because what it
// means depends on links.
std::string besideFile(const std::string &base, llvm::StringRef path);
std::string lowerExtension(std::string_view path); // with its dot

Text normalizedText(const std::string &path, std::string_view bytes);

std::vector<llvm::StringRef> wordsOf(llvm::StringRef text, llvm::StringRef separators = " \t");
std::optional<double> numberIn(llvm::StringRef word); // the whole word, in any locale
// A number as people and other programs write it. A decimal comma counts as a point, and a suffix
// such as "f" is ignored. Warns unless the value is plain; `subject` names it there.
std::optional<double> typedNumberIn(llvm::StringRef word, const std::string &subject,
                                    const FileLine &place, std::vector<std::string> &warnings);
std::optional<bool> truthIn(llvm::StringRef word); // true, false, yes, no, 1 or 0
bool isIdentifier(llvm::StringRef word);

// GLSL with its comments turned into blanks, so that every position and line stays.
std::string withoutComments(std::string_view code);
bool mentions(std::string_view code, std::string_view identifier);
// What follows "#name" on a line, if it is that directive.
std::optional<llvm::StringRef> directiveOn(llvm::StringRef line, llvm::StringRef name);

} // namespace glslcl::effect
