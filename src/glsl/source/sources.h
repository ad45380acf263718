// The text of one compilation. All files share one address space, so a position is one integer.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

namespace glslcl::glsl {

// Positions from here on lie in the expansions of macros, and those below in files.
constexpr uint32_t kFirstMacroPosition = 1U << 30;

// Half open. Position 0 is in no file.
struct SourceRange {
  uint32_t begin = 0, end = 0;

  explicit operator bool() const { return begin != 0; }
  bool isFromMacro() const { return begin >= kFirstMacroPosition; }
  SourceRange to(SourceRange last) const { return {begin, last ? last.end : end}; }
};

// One inclusion of a file. A header that is included twice has two SourceFiles.
struct SourceFile {
  // What `#line` says of the text from `offset` on.
  struct LineMark {
    uint32_t offset;
    int64_t shift;        // added to the physical line number
    llvm::StringRef name; // of the file, or one that Sources keeps
  };

  std::string name;
  std::string text;
  uint32_t base = 0; // the position of text[0]
  SourceRange includedAt;
  std::vector<LineMark> marks;
  std::vector<uint32_t> lineStarts; // filled on first use
};

// A position as the user knows it. Lines and columns count from 1; a column is a character.
struct Position {
  const SourceFile *file = nullptr;
  llvm::StringRef name;
  int64_t line = 0;
  unsigned column = 0;
  llvm::StringRef lineText;
  unsigned byteInLine = 0;
};

// Where a macro's definition spells a part of its expansion.
struct MacroStep {
  llvm::StringRef macro;
  SourceRange spelling;
};

// Holds the files and macro expansions. A position in an expansion is reported as the outermost use
// of a macro, except by macroSteps().
class Sources {
public:
  SourceFile &add(std::string name, std::string text, SourceRange includedAt = {});
  // Gives the number `line` and the file name `name` to the line that starts at `position`. An
  // empty `name` keeps the current file name.
  void markLine(uint32_t position, int64_t line, llvm::StringRef name);
  // Reserves positions for one expansion of the macro with this name and body, and returns the
  // first. Returns 0 if no positions are left.
  uint32_t addExpansion(SourceRange name, SourceRange body, SourceRange use);
  SourceRange inFile(SourceRange range) const;
  std::vector<MacroStep> macroSteps(SourceRange range); // the outermost macro first
  Position locate(uint32_t position);
  Position locateLine(uint32_t position); // quicker, for leaving out `column` and `lineText`
  llvm::StringRef text(SourceRange range);
  uint32_t size() const { return next_; }

  std::string mainName; // named by messages about no place in particular

private:
  struct Expansion {
    uint32_t base;
    SourceRange name, body, use, outermostUse;
  };

  SourceFile &fileAt(uint32_t position);
  const Expansion &expansionAt(uint32_t position) const;

  std::deque<SourceFile> files_;
  std::deque<std::string> lineNames_;
  std::vector<Expansion> expansions_;
  uint32_t next_ = 1, nextInMacro_ = kFirstMacroPosition;
};

unsigned countCharacters(llvm::StringRef utf8);

// Detects UTF-16 by its byte-order mark or, without one, by the NUL byte beside an ASCII character.
bool isUtf16(llvm::StringRef text);

} // namespace glslcl::glsl
