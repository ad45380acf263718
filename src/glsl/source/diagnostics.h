// Collects errors, warnings and notes, and renders them as Clang does. diagnostics.def lists them.
#pragma once

#include "glsl/source/sources.h"

#include <llvm/ADT/ArrayRef.h>

#include <bitset>
#include <concepts>

namespace glslcl::glsl {

enum class Severity : uint8_t { Note, Warning, Error };

enum class Diag : uint16_t {
#define DIAG(NAME, SEVERITY, TEXT) NAME,
#include "glsl/source/diagnostics.def"
};

constexpr size_t kDiagCount = 0
#define DIAG(NAME, SEVERITY, TEXT) +1 // NOLINT(bugprone-macro-parentheses)
#include "glsl/source/diagnostics.def"
    ;

// Which warnings are given, and which of those count as errors.
class WarningChoices {
public:
  // Takes what follows -W: all, NAME, no-NAME, error=NAME or no-error=NAME. A choice by name
  // outranks `all`. Throws std::invalid_argument.
  void apply(llvm::StringRef flag);
  bool isOn(Diag id) const;
  bool isError(Diag id, bool byDefault) const;

private:
  using Set = std::bitset<kDiagCount>;
  bool all_ = false;
  Set on_, off_, errors_, notErrors_;
};

struct Diagnostic {
  Diag id;
  Severity severity;
  std::string file;
  unsigned line = 0, column = 0; // 0 in a message about the whole file
  std::string message;
  std::string rendered; // include chain, heading, source line and caret; ends in a newline
};

// A range of the engine's own sources or, for the linker, of another shader's.
struct DiagnosticRange {
  DiagnosticRange(SourceRange range = {}, Sources *sources = nullptr)
      : range(range), sources(sources) {}
  SourceRange range;
  Sources *sources;
};

// The argument for a numbered slot of a message: text, an integer, or anything with a name(), such
// as a type.
struct DiagArg {
  DiagArg(const char *text) : text(text) {}
  DiagArg(std::string text) : text(std::move(text)) {}
  DiagArg(std::string_view text) : text(text) {}
  DiagArg(llvm::StringRef text) : text(text) {}
  DiagArg(std::integral auto number) : text(std::to_string(number)) {}
  template <class Named>
  DiagArg(const Named *named) : text(named->name()) {}

  std::string text;
};

class Diagnostics {
public:
  explicit Diagnostics(Sources &sources) : sources_(sources) {}

  // Returns the engine, so that notes can follow: report(...).note(...).
  template <class... Args>
  Diagnostics &report(Diag id, DiagnosticRange place, const Args &...args) {
    return add(id, place, {DiagArg(args)...});
  }
  // A note is dropped if the message before it was dropped, or if it has no place.
  template <class... Args>
  Diagnostics &note(Diag id, DiagnosticRange place, const Args &...args) {
    return place.range ? add(id, place, {DiagArg(args)...}) : *this;
  }

  llvm::ArrayRef<Diagnostic> all() const { return all_; }
  unsigned errorCount() const { return errors_; }
  unsigned warningCount() const { return warnings_; }
  bool takesWarnings() const; // so that a costly one need not be worked out
  bool warnsOf(Diag id) const { return takesWarnings() && choices.isOn(id); }
  bool hasErrors() const { return errors_ != 0; }
  // Takes no more messages, after a fatal error or too many others. Work should end soon.
  void stop() { stopped_ = true; }
  bool isStopped() const { return stopped_; }
  std::string render() const; // every message, without a closing tally

  bool hideWarnings = false; // wins over warningsAreErrors
  bool warningsAreErrors = false;
  WarningChoices choices;

private:
  Diagnostics &add(Diag id, DiagnosticRange place, std::initializer_list<DiagArg> args);
  void noteMacros(DiagnosticRange place);
  bool admit(Severity severity, DiagnosticRange place);

  Sources &sources_;
  std::vector<Diagnostic> all_;
  unsigned errors_ = 0, warnings_ = 0, repeats_ = 0;
  uint32_t lastError_ = 0;
  bool dropNotes_ = false;
  bool stopped_ = false;
};

} // namespace glslcl::glsl
