// An effect's files as text, with errors that give the file and the line.
#pragma once

#include "effect/errors.h"

#include <glslcl/effect.hpp>
#include <llvm/ADT/StringRef.h>

namespace glslcl::effect {

struct Place {
  std::string file;
  unsigned line = 0; // 0 for the whole file
};

[[noreturn]] void refuseAt(const Place &place, const std::string &message);
std::string warningAt(const Place &place, const std::string &message);

// A file or a run of its lines, with '\n' for line ends and no byte-order mark.
struct Text {
  Place place; // of its first line
  std::string text;
};

struct Line {
  llvm::StringRef text; // without the line end
  Place place;
};
std::vector<Line> linesOf(const Text &text);
std::vector<Line> linesOf(Text &&) = delete; // the lines point into it

// `path` as the file `base` means it. Backslashes count as slashes.
std::string besideFile(const std::string &base, llvm::StringRef path);
std::string lowerExtension(std::string_view path); // with its dot

Text normalizedText(const std::string &path, std::string_view bytes);
// `asker` is the line that names the file.
std::string readBytes(const Files &files, const std::string &path, const Place &asker);
Text readText(const Files &files, const std::string &path, const Place &asker);
std::optional<Text> readTextIfAny(const Files &files, const std::string &path);
Pixels readPixels(const Files &files, const std::string &path, const Place &asker);

std::vector<llvm::StringRef> wordsOf(llvm::StringRef text, llvm::StringRef separators = " \t");
std::optional<double> numberIn(llvm::StringRef word); // the whole word, in any locale
bool isIdentifier(llvm::StringRef word);

// GLSL with its comments turned into blanks, so that every position and line stays.
std::string withoutComments(std::string_view code);
bool mentions(std::string_view code, std::string_view identifier);
// What follows "#name" on a line, if it is that directive.
std::optional<llvm::StringRef> directiveOn(llvm::StringRef line, llvm::StringRef name);

} // namespace glslcl::effect
