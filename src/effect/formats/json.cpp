// Tidies the text for LLVM's strict parser, and reads values leniently.
#include "effect/formats/json.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <charconv>

namespace glslcl::effect {
namespace {

constexpr unsigned kMaxJsonDepth = 64; // the parser recurses

std::string tidiedJson(const Text &text) {
  std::string result = json::isUTF8(text.text) ? text.text : json::fixUTF8(text.text);
  bool inString = false;
  size_t comma = std::string::npos; // the last character so far, if it is one
  unsigned depth = 0;
  for (size_t at = 0; at < result.size(); ++at) {
    char &c = result[at];
    if (inString) {
      inString = c != '"';
      if (c == '\\')
        ++at;
      else if (c == '\n' || c == '\t')
        c = ' ';
    } else if (!llvm::isSpace(c)) {
      inString = c == '"';
      const bool closes = c == ']' || c == '}';
      if (closes && comma != std::string::npos)
        result[comma] = ' ';
      comma = c == ',' ? at : std::string::npos;
      depth += (c == '[' || c == '{') - (closes && depth > 0);
      if (depth > kMaxJsonDepth)
        refuseAt(text.place, "the JSON nests too deeply");
    }
  }
  return result;
}

} // namespace

json::Value parseJson(const Text &text) {
  llvm::Expected<json::Value> value = json::parse(tidiedJson(text));
  if (value)
    return std::move(*value);
  const std::string message = llvm::toString(value.takeError()); // "[LINE:COLUMN, byte=N]: CAUSE"
  unsigned line = 1;
  llvm::StringRef(message).drop_front().split(':').first.getAsInteger(10, line);
  refuseAt({text.place.file, text.place.line + line - 1},
           "this is not valid JSON: " + llvm::StringRef(message).split("]: ").second.str());
}

const json::Value *memberOf(const json::Value *object, llvm::StringRef key) {
  return object && object->getAsObject() ? object->getAsObject()->get(key) : nullptr;
}

std::vector<const json::Value *> elementsOf(const json::Value *array) {
  std::vector<const json::Value *> elements;
  if (array && array->getAsArray())
    for (const json::Value &element : *array->getAsArray())
      elements.push_back(&element);
  return elements;
}

std::vector<std::pair<std::string, const json::Value *>> membersOf(const json::Value *object) {
  std::vector<std::pair<std::string, const json::Value *>> members;
  if (object && object->getAsObject())
    for (const auto &member : *object->getAsObject())
      members.emplace_back(member.first.str(), &member.second);
  std::ranges::sort(members);
  return members;
}

std::string textOf(const json::Value *value) {
  if (!value)
    return {};
  if (const auto text = value->getAsString())
    return text->str();
  char digits[32];
  const auto number = value->getAsNumber();
  return number ? std::string(digits, std::to_chars(digits, std::end(digits), *number).ptr) : "";
}

std::vector<double> numbersOf(const json::Value *value) {
  std::vector<const json::Value *> elements = elementsOf(value);
  if (value && !value->getAsArray())
    elements = {value};
  std::vector<double> numbers;
  for (const json::Value *element : elements) {
    const std::string text = llvm::StringRef(textOf(element)).trim().lower();
    if (const auto truth = element->getAsBoolean())
      numbers.push_back(*truth);
    else if (text == "true" || text == "yes" || text == "false" || text == "no")
      numbers.push_back(text == "true" || text == "yes");
    else if (const std::optional<double> number = numberIn(text))
      numbers.push_back(*number);
  }
  return numbers;
}

bool isTrue(const json::Value *value) {
  const std::vector<double> numbers = numbersOf(value);
  return !numbers.empty() && numbers[0] != 0;
}

} // namespace glslcl::effect
