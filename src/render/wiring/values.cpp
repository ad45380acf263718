// The small grammars of the options' values.
#include "render/wiring/values.h"

#include "media/picture.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

namespace glslcl::render::wiring {
namespace {

constexpr std::string_view kDigits = "0123456789";

template <class T, class... Base>
std::optional<T> wholeWordAs(std::string_view word, Base... base) {
  T value = {};
  auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value, base...);
  return error == std::errc() && end == word.data() + word.size() ? std::optional(value)
                                                                  : std::nullopt;
}

std::optional<double> literalValue(std::string_view word) {
  if (word == "true" || word == "false")
    return word == "true";
  if (word.starts_with("0x"))
    return wholeWordAs<uint32_t>(word.substr(2), 16);
  return wholeWordAs<double>(word.substr(word.starts_with('+')));
}

bool isSpeltWith(std::string_view word, std::string_view firsts, std::string_view others) {
  return !word.empty() && firsts.find(word[0]) != std::string_view::npos &&
         word.find_first_not_of(others) == std::string_view::npos;
}
bool looksLikeCount(std::string_view word) { return isSpeltWith(word, kDigits, kDigits); }
bool looksLikeExtents(std::string_view word) { return isSpeltWith(word, kDigits, "0123456789x"); }
bool looksLikeFormat(std::string_view word) {
  constexpr std::string_view kWordCharacters = "abcdefghijklmnopqrstuvwxyz_0123456789";
  return isSpeltWith(word, kWordCharacters.substr(0, 26), kWordCharacters);
}

// Removes and returns the last ":FIELD" if it `fits`. Working from the right lets paths hold
// colons.
std::string takeField(std::string &text, bool (*fits)(std::string_view)) {
  size_t colon = text.rfind(':');
  if (colon == std::string::npos || !fits(std::string_view(text).substr(colon + 1)))
    return {};
  std::string field = text.substr(colon + 1);
  text.resize(colon);
  return field;
}

void parseEarlier(std::string_view reference, Source &source) {
  source.kind = Source::Earlier;
  reference.remove_prefix(1);
  size_t dot = reference.find('.');
  if (dot != std::string_view::npos && looksLikeCount(reference.substr(0, dot))) {
    source.pass = parseCount(reference.substr(0, dot), 1, UINT32_MAX);
    reference.remove_prefix(dot + 1);
  }
  source.path = reference;
}

} // namespace

std::vector<std::string_view> splitWords(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string_view::npos;
       at += words.back().size())
    words.push_back(text.substr(at, text.find_first_of(separators, at) - at));
  return words;
}

uint64_t parseCount(std::string_view text, uint64_t least, uint64_t most) {
  std::optional<uint64_t> count = wholeWordAs<uint64_t>(text);
  if (!count || *count < least || *count > most)
    refuse("expected a whole number from " + std::to_string(least) + " to " + std::to_string(most) +
           ", got " + inQuotes(text));
  return *count;
}

std::vector<uint64_t> parseExtents(std::string_view text) {
  std::vector<uint64_t> extents;
  for (std::string_view word : splitWords(text, "x"))
    extents.push_back(parseCount(word, 1, INT32_MAX));
  if (extents.size() != size_t(std::ranges::count(text, 'x')) + 1)
    refuse("expected a size such as 640x480, got " + inQuotes(text));
  return extents;
}

std::vector<Number> parseNumbers(std::string_view text) {
  std::vector<Number> numbers;
  for (std::string_view word : splitWords(text, ", \t\r")) {
    if (word.starts_with('@'))
      numbers.push_back({Number::Kind(1 + parseChoice(word, {"@frame", "@time", "@progress"}))});
    else if (std::optional<double> value = literalValue(word))
      numbers.push_back({Number::Literal, *value});
    else
      refuse(inQuotes(word) + " is not a number");
  }
  return numbers;
}

unsigned parseChoice(std::string_view word, std::initializer_list<std::string_view> choices) {
  if (const auto *found = std::ranges::find(choices, word); found != choices.end())
    return found - choices.begin();
  std::string list;
  for (std::string_view choice : choices)
    list += (list.empty() ? "" : ", ") + std::string(choice);
  refuse(inQuotes(word) + " is none of " + list);
}

std::pair<std::string, std::string> parseNamed(const std::string &text) {
  const size_t equals = text.find('=');
  if (equals == 0 || equals >= text.size() - 1)
    refuse("expected a name, then = and a value");
  return {text.substr(0, equals), text.substr(equals + 1)};
}

Source parseImageSource(std::string text) {
  Source source;
  source.format = takeField(text, looksLikeFormat);
  if (!source.format.empty() && !Format::find(source.format))
    refuse(inQuotes(source.format) + " is not a GLSL image format, as rgba8, r32f and rg16ui are");
  if (text.starts_with('@')) {
    parseEarlier(text, source);
    return source;
  }
  std::string extents =
      looksLikeExtents(text) ? std::exchange(text, "") : takeField(text, looksLikeExtents);
  if (!extents.empty())
    source.extents = parseExtents(extents);
  else if (text == "-" || media::extensionOf(text) == ".raw")
    refuse("raw texels need their size, as in " + text + ":640x480:rgba8");
  source.kind = text.empty()                                        ? Source::Zeros
                : text == "-"                                       ? Source::Stream
                : extents.empty() || media::pictureTypeOfName(text) ? Source::Picture
                                                                    : Source::Raw;
  source.path = std::move(text);
  return source;
}

Source parseBlockSource(std::string text) {
  Source source;
  if (text.starts_with('@')) {
    parseEarlier(text, source);
    return source;
  }
  if (text == "-")
    refuse("a block from stdin needs its size in bytes, as in -:64");
  bool isStream = text.starts_with("-:");
  if (isStream || looksLikeCount(text)) {
    source.kind = isStream ? Source::Stream : Source::Zeros;
    source.extents = {parseCount(text.substr(isStream ? 2 : 0), 1, UINT32_MAX)};
  } else {
    source.kind = Source::Raw;
    source.path = std::move(text);
  }
  return source;
}

Sampler parseSampler(std::string_view text) {
  Sampler sampler;
  size_t axis = 0;
  for (std::string_view word : splitWords(text, ",")) {
    unsigned choice = parseChoice(word, {"nearest", "linear", "mipmap-nearest", "mipmap-linear",
                                         "clamp", "repeat", "mirror", "border", "mirror-once"});
    if (choice < 2)
      sampler.minFilter = sampler.magFilter = Filter(choice);
    else if (choice < 4)
      sampler.mipFilter = MipFilter(choice - 1);
    else if (axis == sampler.wrap.size())
      refuse("a sampler has three wrap modes at most");
    else
      std::fill(sampler.wrap.begin() + axis++, sampler.wrap.end(), Wrap(choice - 4));
  }
  return sampler;
}

Attribute parseAttribute(const std::string &name, std::string text) {
  using enum ScalarType;
  Attribute attribute{name};
  attribute.isPerInstance =
      !takeField(text, [](std::string_view word) { return word == "instance"; }).empty();
  if (const std::string type = takeField(text, looksLikeFormat); !type.empty())
    attribute.normalized = std::array{
        Uint8, Int8, Uint16, Int16}[parseChoice(type, {"unorm8", "snorm8", "unorm16", "snorm16"})];
  if (std::string components = takeField(text, looksLikeCount); !components.empty())
    attribute.components = parseCount(components, 1, 4);
  std::vector<std::string_view> words = splitWords(text, ", \t\n");
  if (words.empty() || !literalValue(words[0])) {
    attribute.path = text;
    return attribute;
  }
  for (std::string_view word : words) {
    std::optional<double> value = literalValue(word);
    if (!value)
      refuse(inQuotes(word) + " is not a number");
    attribute.values.push_back(*value);
  }
  return attribute;
}

std::array<double, 4> parseFour(std::string_view text) {
  const std::vector<Number> numbers = parseNumbers(text);
  if (numbers.size() != 4 || std::ranges::any_of(numbers, &Number::kind))
    refuse("expected four numbers, got " + inQuotes(text));
  return {numbers[0].value, numbers[1].value, numbers[2].value, numbers[3].value};
}

PixelRect parseRectangle(std::string_view text) {
  const std::array<double, 4> values = parseFour(text);
  const auto isWhole = [](double value) {
    return std::abs(value) <= INT32_MAX && value == std::trunc(value);
  };
  if (!std::ranges::all_of(values, isWhole) || values[2] < 0 || values[3] < 0)
    refuse("expected a corner and a size in whole pixels, got " + inQuotes(text));
  return {int32_t(values[0]), int32_t(values[1]), uint32_t(values[2]), uint32_t(values[3])};
}

BlendRule parseBlend(std::string_view text) {
  const std::vector<std::string_view> words = splitWords(text, ",");
  if (words.size() != 2 && words.size() != 3)
    refuse("expected two factors, as in one,one-minus-src-alpha");
  const auto factor = [](std::string_view word) {
    return BlendFactor(parseChoice(
        word,
        {"zero", "one", "src-color", "one-minus-src-color", "dst-color", "one-minus-dst-color",
         "src-alpha", "one-minus-src-alpha", "dst-alpha", "one-minus-dst-alpha", "constant-color",
         "one-minus-constant-color", "constant-alpha", "one-minus-constant-alpha", "src1-color",
         "one-minus-src1-color", "src1-alpha", "one-minus-src1-alpha", "src-alpha-saturate"}));
  };
  return {factor(words[0]), factor(words[1]),
          BlendEquation(parseChoice(words.size() == 3 ? words[2] : "add",
                                    {"add", "subtract", "reverse-subtract", "min", "max"}))};
}

} // namespace glslcl::render::wiring
