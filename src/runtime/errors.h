// Throws the runtime's one exception with a message made of pieces.
#pragma once

#include <glslcl/runtime.hpp>
#include <llvm/Support/raw_ostream.h>

namespace glslcl::runtime {

template <class... Pieces>
std::string concat(const Pieces &...pieces) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  (stream << ... << pieces);
  return text;
}

template <class... Pieces>
[[noreturn]] void fail(Error::Kind kind, const Pieces &...pieces) {
  throw Error(kind, concat(pieces...));
}

template <class... Pieces>
[[noreturn]] void misuse(const Pieces &...pieces) {
  fail(Error::Kind::Usage, pieces...);
}

// Converts a caller's enumerator, which may be out of range, to the matching one of another type.
template <class To, class From, class Last>
To checked(From value, Last last, std::string_view what) {
  if (static_cast<unsigned>(value) > static_cast<unsigned>(last))
    misuse(static_cast<int>(value), " is not a valid ", what);
  return static_cast<To>(value);
}

// "; it has 'a', 'b' and 3 more", to end a message about a name that a program lacks.
template <class Infos>
std::string alternatives(const Infos &infos) {
  constexpr size_t kShown = 8;
  std::string text = infos.empty() ? "; it has none" : "; it has ";
  for (size_t index = 0; index < std::min(infos.size(), kShown); ++index)
    text += concat(index ? ", '" : "'", infos[index].name, "'");
  return infos.size() > kShown ? concat(text, " and ", infos.size() - kShown, " more") : text;
}

} // namespace glslcl::runtime
