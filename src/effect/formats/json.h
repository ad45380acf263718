// JSON as effects' authors write it.
#pragma once

#include "effect/formats/text.h"

#include <nlohmann/json.hpp>

namespace glslcl::effect {

using Json = nlohmann::json;

// Also takes a comma before a closing bracket, line breaks in strings, and text that is not UTF-8.
Json parseJson(const Text &text);

// Each of these takes null, or a value of another type, as empty.
const Json *memberOf(const Json *object, std::string_view key);
std::vector<const Json *> elementsOf(const Json *array);
std::vector<std::pair<std::string, const Json *>> membersOf(const Json *object); // sorted
std::string textOf(const Json *value); // a string, or a number or a truth value as text
bool isTrue(const Json *value);        // true, "true", "yes" or a number but 0

} // namespace glslcl::effect
