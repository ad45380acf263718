// What the runtime's tests share.
#pragma once

#include "support/support.h"

#include <glslcl/runtime.hpp>
#include <gmock/gmock.h>

#include <cstdlib>
#include <numeric>

namespace glslcl::test {

// Never destroyed: Oclgrind's own state is gone by the time that static objects are.
inline const Context &sharedContext() {
  static const Context *const context = new Context;
  return *context;
}

inline Program computeProgram(const Context &context, const std::string &body,
                              const ProgramOptions &options = {}) {
  return context.createProgram({{"test.comp", "#version 450\n" + body}}, options);
}

inline std::vector<uint32_t> countFrom(uint32_t first, size_t count) {
  std::vector<uint32_t> words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

template <class Memory>
void put(const Memory &memory, const std::vector<uint32_t> &words) {
  memory.upload(std::as_bytes(std::span(words)));
}

template <class Memory>
std::vector<uint32_t> wordsOf(const Memory &memory) {
  std::vector<uint32_t> words;
  if constexpr (std::is_same_v<Memory, Image>)
    words.resize(memory.info().bytes() / 4);
  else
    words.resize(memory.size() / 4);
  memory.download(std::as_writable_bytes(std::span(words)));
  return words;
}

// Matches a function that throws an Error of this kind, with all these pieces in its message.
template <class... Pieces>
auto failsWith(Error::Kind kind, const Pieces &...pieces) {
  using namespace testing;
  return Throws<Error>(
      AllOf(Property(&Error::kind, kind), Property(&Error::what, HasSubstr(pieces))...));
}

template <class... Pieces>
auto isRefused(const Pieces &...pieces) {
  return failsWith(Error::Kind::Usage, pieces...);
}

} // namespace glslcl::test
