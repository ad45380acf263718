#include "glsl/source/diagnostics.h"

#include "glsl/source/limits.h"
#include "glsl/source/typos.h"

#include <llvm/Support/ConvertUTF.h>

#include <algorithm>
#include <stdexcept>

namespace glslcl::glsl {
namespace {

struct CatalogueRow {
  Severity severity;
  const char *text;
  const char *flag = ""; // of a warning
  bool isDefault = true;
};

constexpr CatalogueRow kCatalogue[] = {
#define DIAG(NAME, SEVERITY, TEXT) {Severity::SEVERITY, TEXT},
#define WARNING(NAME, FLAG, IS_DEFAULT, TEXT) {Severity::Warning, TEXT, FLAG, IS_DEFAULT},
#include "glsl/source/diagnostics.def"
};

constexpr const char *kSeverityNames[] = {"note", "warning", "error"};
constexpr size_t kWidestExcerpt = 200;
constexpr size_t kLongestArgument = 400;

// Control characters and broken UTF-8 become '?', so that a message is always plain text.
std::string printable(llvm::StringRef text) {
  std::string result;
  for (const auto *at = text.bytes_begin(); at != text.bytes_end();) {
    const bool isControl = (*at < ' ' && *at != '\t') || *at == 0x7F;
    if (isControl || !llvm::isLegalUTF8Sequence(at, text.bytes_end())) {
      result += '?';
      ++at;
    } else {
      const unsigned length = llvm::getNumBytesForUTF8(*at);
      result.append(at, at + length);
      at += length;
    }
  }
  return result;
}

std::string fillSlots(llvm::StringRef text, llvm::ArrayRef<DiagArg> args) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool isSlot = text[i] == '{' && i + 2 < text.size() && text[i + 2] == '}' &&
                        static_cast<size_t>(text[i + 1] - '0') < args.size();
    if (!isSlot) {
      result += text[i];
      continue;
    }
    const llvm::StringRef argument = args[text[i + 1] - '0'].text;
    result += printable(argument.take_front(kLongestArgument));
    if (argument.size() > kLongestArgument)
      result += "...";
    i += 2;
  }
  return result;
}

// The source line, cut to a window if it is long, over a caret and tildes.
std::string excerpt(const Position &position, size_t length) {
  llvm::StringRef before = position.lineText.take_front(position.byteInLine);
  llvm::StringRef after = position.lineText.substr(position.byteInLine);
  std::string line, trailer;
  if (position.lineText.size() > kWidestExcerpt) {
    line = before.size() > kWidestExcerpt / 2 ? "..." : "";
    trailer = after.size() > kWidestExcerpt / 2 ? "..." : "";
    before = before.take_back(kWidestExcerpt / 2);
    after = after.take_front(kWidestExcerpt / 2);
  }
  line += printable(before);

  std::string marks;
  for (char c : line)
    if ((c & 0xC0) != 0x80)
      marks += c == '\t' ? '\t' : ' ';
  marks += '^';
  marks.append(std::max(1U, countCharacters(after.take_front(length))) - 1, '~');
  return line + printable(after) + trailer + '\n' + marks + '\n';
}

std::string includeChain(Sources &sources, const SourceFile *file) {
  std::string chain;
  while (file->includedAt) {
    const Position includer = sources.locateLine(file->includedAt.begin);
    chain.insert(0, "In file included from " + printable(includer.name) + ':' +
                        std::to_string(includer.line) + ":\n");
    file = includer.file;
  }
  return chain;
}

} // namespace

void WarningChoices::apply(llvm::StringRef flag) {
  llvm::StringRef name = flag;
  const bool isNegated = name.consume_front("no-"), isAboutErrors = name.consume_front("error=");
  if (name == "all" && !isAboutErrors) {
    all_ = !isNegated;
    return;
  }
  Set named;
  Speller speller(name);
  for (size_t id = 0; id < kDiagCount; ++id) {
    named[id] = !name.empty() && name == kCatalogue[id].flag;
    speller.consider(kCatalogue[id].flag);
  }
  if (named.none())
    throw std::invalid_argument("there is no warning named '" + name.str() + "'" +
                                speller.suggestion());
  auto choose = [&](Set &yes, Set &no) {
    (isNegated ? no : yes) |= named;
    (isNegated ? yes : no) &= ~named;
  };
  if (isAboutErrors)
    choose(errors_, notErrors_);
  if (!isAboutErrors || !isNegated)
    choose(on_, off_);
}

bool WarningChoices::isOn(Diag id) const {
  const auto index = static_cast<unsigned>(id);
  return on_[index] || (!off_[index] && (all_ || kCatalogue[index].isDefault));
}

bool WarningChoices::isError(Diag id, bool byDefault) const {
  const auto index = static_cast<unsigned>(id);
  return errors_[index] || (byDefault && !notErrors_[index]);
}

bool Diagnostics::takesWarnings() const { return !hideWarnings && warnings_ < kMaxWarnings; }

// Counts the message, or decides to drop it.
bool Diagnostics::admit(Severity severity, DiagnosticRange place) {
  if (severity == Severity::Note)
    return !dropNotes_;
  if (stopped_)
    return false;
  if (severity == Severity::Warning) {
    if (warnings_ == kMaxWarnings)
      return false;
    ++warnings_;
    return true;
  }
  if (errors_ == kMaxErrors) {
    errors_ = 0;
    report(Diag::TooManyErrors, {}, kMaxErrors).stop();
    errors_ = kMaxErrors + 1;
    return false;
  }
  // A second error at the same place is dropped, since it follows from the first. The linker's
  // errors, which name their own sources, are independent and so are all kept.
  if (place.range && !place.sources && place.range.begin == lastError_) {
    stopped_ = ++repeats_ > kMaxErrors;
    return false;
  }
  lastError_ = place.range.begin;
  ++errors_;
  return true;
}

Diagnostics &Diagnostics::add(Diag id, DiagnosticRange place, std::initializer_list<DiagArg> args) {
  const CatalogueRow &row = kCatalogue[static_cast<unsigned>(id)];
  const bool isWarning = row.severity == Severity::Warning;
  const Severity severity =
      isWarning && choices.isError(id, warningsAreErrors) ? Severity::Error : row.severity;
  Sources &sources = place.sources ? *place.sources : sources_;
  const DiagnosticRange written = place;
  place.range = sources.inFile(place.range);
  dropNotes_ = (isWarning && (hideWarnings || !choices.isOn(id))) || !admit(severity, place);
  if (dropNotes_)
    return *this;

  Diagnostic &added = all_.emplace_back(Diagnostic{id, severity, sources.mainName});
  added.message = fillSlots(row.text, args);
  std::string heading =
      std::string(": ") + kSeverityNames[static_cast<unsigned>(severity)] + ": " + added.message;
  if (isWarning)
    heading += std::string(" [-W") + row.flag + ']';
  if (!place.range) {
    added.rendered = printable(added.file) + heading + '\n';
    return *this;
  }

  const Position position = sources.locate(place.range.begin);
  added.file = position.name.str();
  added.line = position.line;
  added.column = position.column;
  if (severity != Severity::Note)
    added.rendered = includeChain(sources, position.file);
  added.rendered += printable(added.file) + ':' + std::to_string(added.line) + ':' +
                    std::to_string(added.column) + heading + '\n' +
                    excerpt(position, sources.text(place.range).size());
  if (severity != Severity::Note)
    noteMacros({written.range, &sources});
  return *this;
}

// Of a very long chain of macros, only the two ends are shown.
void Diagnostics::noteMacros(DiagnosticRange place) {
  constexpr size_t kStepsAtEachEnd = 5;
  const std::vector<MacroStep> steps = place.sources->macroSteps(place.range);
  for (size_t i = 0; i < steps.size(); ++i) {
    const MacroStep &step = steps[i];
    std::string skipped;
    if (i + 1 == kStepsAtEachEnd && steps.size() > 2 * kStepsAtEachEnd) {
      skipped = ", and from " + std::to_string(steps.size() - 2 * kStepsAtEachEnd) + " more";
      i = steps.size() - kStepsAtEachEnd - 1;
    }
    note(Diag::ExpandedFrom, {step.spelling, place.sources}, step.macro, skipped);
  }
}

std::string Diagnostics::render() const {
  std::string text;
  for (const Diagnostic &diagnostic : all_)
    text += diagnostic.rendered;
  return text;
}

} // namespace glslcl::glsl
