// Turns what probes recorded into messages.
#include "compiler/probes.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <bit>
#include <clocale>
#include <cmath>

namespace glslcl::compiler {
namespace {

using Words = std::span<const uint32_t>;

template <class Number>
std::string formatted(const std::string &format, Number number) {
  std::string text;
  llvm::raw_string_ostream(text) << llvm::format(format.c_str(), number);
  const std::string_view point = std::localeconv()->decimal_point; // the host's, which printf uses
  if (const size_t at = text.find(point); at != std::string::npos)
    text.replace(at, point.size(), ".");
  return text;
}

std::string integerText(uint32_t word) { return std::to_string(int32_t(word)); }

std::string floatText(uint32_t word) {
  const auto value = std::bit_cast<float>(word);
  return std::isnan(value) ? "NaN" : formatted("%g", double{value});
}

std::string joined(Words words, std::string (*spell)(uint32_t), const char *separator) {
  std::vector<std::string> parts(words.size());
  std::ranges::transform(words, parts.begin(), spell);
  return llvm::join(parts, separator);
}

std::string tuple(Words words, std::string (*spell)(uint32_t) = integerText) {
  const std::string list = joined(words, spell, ", ");
  return words.size() == 1 ? list : "(" + list + ")";
}

std::string counted(uint32_t count, const std::string &noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string faultText(const Probe &probe, Words values) {
  const std::string name = probe.subject.empty() ? "the value" : "'" + probe.subject + "'";
  if (probe.kind == Probe::Index) {
    const bool isSigned = ir::kindOf(probe.arguments[0].scalar) == ir::NumberKind::Signed;
    return "index " + (isSigned ? integerText(values[0]) : std::to_string(values[0])) +
           " is out of range of " + name + ", which has " + counted(values[1], "element");
  }
  if (probe.kind == Probe::Barrier)
    return "only " + std::to_string(values[0]) + " of the work-group's " +
           std::to_string(values[1]) + " invocations reach this barrier";
  if (probe.kind == Probe::NotFinite) {
    const Words shown = values.first(std::min(values[4], 4U));
    const bool hasNan =
        std::ranges::any_of(shown, [](uint32_t w) { return std::isnan(std::bit_cast<float>(w)); });
    return (hasNan ? "a NaN is stored" : "an infinity is stored") +
           (probe.subject.empty() ? "" : " to " + name) + ": " + tuple(shown, floatText);
  }
  if (values[6] >= values[7])
    return "a " + probe.verb + " of " + probe.extra + " " + integerText(values[6]) +
           " is out of range of " + name + ", which has " + counted(values[7], probe.extra);
  const unsigned axes = probe.arguments[0].count;
  return "a " + probe.verb + " at " + tuple(values.first(axes)) + " is out of range of " + name +
         ", whose size is " + joined(values.subspan(3, axes), integerText, "x");
}

std::string placeText(const Diagnostic &place) {
  if (place.line == 0)
    return place.file;
  return place.file + ":" + std::to_string(place.line) + ":" + std::to_string(place.column);
}

Diagnostic saidAt(Diagnostic place, Severity severity, const std::string &message) {
  place.severity = severity;
  place.message = message;
  place.rendered = placeText(place) + (severity == Severity::Note ? ": note: " : ": error: ") +
                   message + '\n' + place.rendered;
  return place;
}

// Prints one number, and removes its words from the front of `words`. If the conversion does not
// suit the number's type, the type wins.
std::string numberText(const std::string &flags, char conversion, ir::Scalar scalar, Words &words) {
  const bool isWide = ir::bytesOf(scalar) == 8;
  const uint64_t bits = words[0] | (isWide ? uint64_t{words[1]} << 32 : 0);
  words = words.subspan(isWide ? 2 : 1);
  const bool wantsReal = llvm::StringRef("aAeEfFgG").contains(conversion);
  if (ir::kindOf(scalar) == ir::NumberKind::Real) {
    const double real = isWide ? std::bit_cast<double>(bits) : std::bit_cast<float>(uint32_t(bits));
    return formatted(flags + (wantsReal ? conversion : 'g'), std::isnan(real) ? NAN : real);
  }
  if (llvm::StringRef("ouxX").contains(conversion))
    return formatted(flags + "ll" + conversion, static_cast<unsigned long long>(bits));
  if (ir::kindOf(scalar) != ir::NumberKind::Signed)
    return formatted(flags + "llu", static_cast<unsigned long long>(bits));
  return formatted(flags + "lld", static_cast<long long>(isWide ? int64_t(bits) : int32_t(bits)));
}

// Takes a conversion such as `8.3v2f` off the front, and returns its letter, or 0 if it is none.
char takeConversion(llvm::StringRef &format, std::string &flags) {
  constexpr size_t kMostDigits = 2;
  auto take = [&](llvm::StringRef characters, size_t most) {
    llvm::StringRef taken = format.take_front(std::min(most, format.find_first_not_of(characters)));
    format = format.drop_front(taken.size());
    return taken.str();
  };
  flags = "%" + take("-+ #0", 5);
  flags += take("0123456789", kMostDigits);
  flags += take(".", 1);
  flags += take("0123456789", flags.ends_with('.') ? kMostDigits : 0);
  if (!take("v", 1).empty())
    take("234", 1);
  take("l", 2);
  const std::string letter = take("diouxXaAeEfFgG", 1);
  return letter.empty() ? '\0' : letter[0];
}

std::string printedText(const Probe &probe, Words words) {
  std::string text, flags;
  auto argument = probe.arguments.begin();
  for (llvm::StringRef format = probe.subject; !format.empty();) {
    llvm::StringRef rest = format.drop_front();
    const char conversion = format[0] == '%' ? takeConversion(rest, flags) : '\0';
    if (conversion && argument != probe.arguments.end()) {
      for (unsigned i = 0; i < argument->count; ++i)
        text += (i ? ", " : "") + numberText(flags, conversion, argument->scalar, words);
      ++argument;
      format = rest;
    } else if (format.consume_front("\\n")) {
      text += '\n';
    } else if (format.consume_front("\\t")) {
      text += '\t';
    } else {
      text += format[0];
      const llvm::StringRef pair = format.take_front(2);
      format = format.drop_front(pair == "%%" || pair == "\\\\" ? 2 : 1);
    }
  }
  return text.ends_with('\n') ? text : text + '\n';
}

} // namespace

std::vector<Diagnostic> describeFaults(const Probes &probes, Words words) {
  std::vector<Diagnostic> faults;
  for (size_t i = 0; i < probes.all.size(); ++i) {
    const Probe &probe = probes.all[i];
    const Words record = words.subspan(Probes::recordOf(i), Probes::kRecordWords);
    const Words values = record.subspan(Probes::kHeadWords);
    if (record[0] == 0)
      continue;
    faults.push_back(saidAt(probe.place, Severity::Error,
                            faultText(probe, values) + "; in " + probes.unit + " " +
                                tuple(record.subspan(1, probes.axes)) + ", and " +
                                counted(record[0], "time") + " in all"));
    const size_t origin = values[5] / Probes::kRecordWords - size_t{1};
    if (probe.kind == Probe::NotFinite && origin < probes.all.size() &&
        placeText(probes.all[origin].place) != placeText(probe.place))
      faults.push_back(saidAt(probes.all[origin].place, Severity::Note,
                              "that " + probes.unit + " first had such a value here"));
  }
  return faults;
}

std::string describePrints(const Probes &probes, Words words) {
  std::vector<Words> lines;
  for (size_t i = 0; i < std::min(words[0], probes.lines); ++i)
    lines.push_back(words.subspan(probes.firstLine() + i * probes.lineWords, probes.lineWords));
  // Invocations run in any order, but each one's own lines are in order already.
  std::ranges::stable_sort(lines, {}, [](Words line) {
    return std::array{line[3], line[2], line[1]};
  });
  std::string text;
  for (Words line : lines) {
    const Probe &probe = probes.all.at(line[0]);
    text += placeText(probe.place) + ": " + probes.unit + " " +
            tuple(line.subspan(1, probes.axes)) + ": " +
            printedText(probe, line.subspan(Probes::kHeadWords));
  }
  if (words[0] > probes.lines)
    text += counted(words[0] - probes.lines, "more line") + " did not fit the limit of " +
            std::to_string(probes.lines) + "; print from one " + probes.unit + ", or raise it\n";
  return text;
}

} // namespace glslcl::compiler
