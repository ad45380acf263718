// JSON as effects' authors write it.
#pragma once

#include "compiler/json.h"
#include "effect/formats/text.h"

namespace glslcl::effect {

namespace json = llvm::json;

// Also takes a comma before a closing bracket, line breaks in strings, and text that is not UTF-8.
json::Value parseJson(const Text &text);

// Each of these takes null, or a value of another type, as empty.
const json::Value *memberOf(const json::Value *object, llvm::StringRef key);
std::vector<const json::Value *> elementsOf(const json::Value *array);
std::vector<std::pair<std::string, const json::Value *>>
membersOf(const json::Value *object);                    // sorted
std::string textOf(const json::Value *value);            // a string, or a number as text
std::vector<double> numbersOf(const json::Value *value); // one or an array; "2" and true count
bool isTrue(const json::Value *value);                   // true, "true" or a number but 0

} // namespace glslcl::effect
