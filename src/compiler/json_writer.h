// Writes indented JSON as it goes. A tree would be simpler, but nlohmann's allocates while it is
// destroyed, so it cannot survive the failed allocation that the compiler must.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>
#include <nlohmann/json.hpp>

namespace glslcl::compiler {

class JsonWriter {
public:
  using Contents = llvm::function_ref<void()>;

  // Each `key` is left out within an array and at the top.
  void object(std::optional<llvm::StringRef> key, Contents contents) { nest(key, "{}", contents); }
  void array(llvm::StringRef key, Contents contents) { nest(key, "[]", contents); }
  void scalar(llvm::StringRef key, const nlohmann::json &value) { verbatim(key, spelled(value)); }
  void verbatim(std::optional<llvm::StringRef> key, llvm::StringRef json) {
    if (depth_ > 0)
      (text += std::exchange(isEmpty_, false) ? "\n" : ",\n").append(2 * depth_, ' ');
    if (key)
      (text += spelled(key->str())) += ": ";
    text += json;
  }

  std::string text;

private:
  static std::string spelled(const nlohmann::json &value) {
    return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }

  void nest(std::optional<llvm::StringRef> key, llvm::StringRef brackets, Contents contents) {
    verbatim(key, brackets.take_front());
    ++depth_;
    isEmpty_ = true;
    contents();
    --depth_;
    if (!std::exchange(isEmpty_, false))
      (text += '\n').append(2 * depth_, ' ');
    text += brackets.back();
  }

  size_t depth_ = 0;
  bool isEmpty_ = true; // the innermost object or array, so far
};

} // namespace glslcl::compiler
