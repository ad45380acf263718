// Tidies the text for a strict parser, and reads values leniently.
#include "effect/formats/json.h"

#include "effect/expression.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

namespace glslcl::effect {
namespace {

constexpr unsigned kMaxJsonDepth = 64;

void replaceInvalidUtf8(std::string &text) {
  const auto *start = reinterpret_cast<const llvm::UTF8 *>(text.data());
  for (const llvm::UTF8 *at = start; !llvm::isLegalUTF8String(&at, start + text.size());)
    text[at - start] = '?';
}

std::string tidiedJson(const Text &text) {
  std::string result = text.text;
  replaceInvalidUtf8(result);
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

Json parseJson(const Text &text) {
  const auto fail = [&](size_t byte, llvm::StringRef cause) {
    const size_t lines = llvm::StringRef(text.text).take_front(byte).count('\n');
    refuseAt({text.place.file, text.place.line + static_cast<unsigned>(lines)},
             "this is not valid JSON: " + cause.split("; last read").first.str());
  };
  try {
    return Json::parse(tidiedJson(text));
  } catch (const Json::parse_error &error) { // "[NAME] parse error at POSITION: CAUSE"
    fail(error.byte - 1, llvm::StringRef(error.what()).split(": ").second);
  } catch (const Json::exception &error) {
    fail(0, llvm::StringRef(error.what()).split("] ").second);
  }
  return {};
}

const Json *memberOf(const Json *object, std::string_view key) {
  return object && object->contains(key) ? &*object->find(key) : nullptr;
}

std::vector<const Json *> elementsOf(const Json *array) {
  std::vector<const Json *> elements;
  if (array && array->is_array())
    for (const Json &element : *array)
      elements.push_back(&element);
  return elements;
}

std::vector<std::pair<std::string, const Json *>> membersOf(const Json *object) {
  std::vector<std::pair<std::string, const Json *>> members;
  if (object && object->is_object())
    for (const auto &member : object->items())
      members.emplace_back(member.key(), &member.value());
  return members;
}

std::string textOf(const Json *value) {
  if (!value || value->is_null() || value->is_structured())
    return {};
  if (value->is_number_float()) // so that 1.0 is a whole number
    return numberText(value->get<double>());
  return value->is_string() ? value->get<std::string>() : value->dump();
}

bool isTrue(const Json *value) {
  const std::string text = textOf(value);
  return truthIn(text).value_or(numberIn(text).value_or(0) != 0);
}

} // namespace glslcl::effect
