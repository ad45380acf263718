// Includes LLVM's JSON library. Use this instead of <llvm/Support/JSON.h>.
#pragma once

#include <llvm/Config/llvm-config.h>

#if !defined(__clang__) || LLVM_VERSION_MAJOR > 14
#include <llvm/Support/JSON.h>
#else
// LLVM 14's header calls members of std::vector<Value> before Value is complete. In C++20 they are
// constexpr, so Clang instantiates them at once and fails. The header is therefore shown a vector
// with the same layout whose members are not constexpr. Its own includes must come first.
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <map>
#include <type_traits>
#include <vector>

namespace glslcl::compiler {

struct Late {
  template <typename T>
  struct Vector : std::vector<T> {
    using Base = std::vector<T>;
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are no expressions
#define GLSLCL_LATE(RESULT, NAME, QUALIFIER)                                                       \
  template <typename... Arguments>                                                                 \
  RESULT NAME(Arguments &&...arguments) QUALIFIER {                                                \
    return Base::NAME(std::forward<Arguments>(arguments)...);                                      \
  }
    // NOLINTEND(bugprone-macro-parentheses)
    GLSLCL_LATE(T &, operator[], )
    GLSLCL_LATE(const T &, operator[], const)
    GLSLCL_LATE(T &, back, )
    GLSLCL_LATE(const T &, back, const)
    GLSLCL_LATE(size_t, size, const)
    GLSLCL_LATE(void, reserve, )
    GLSLCL_LATE(void, clear, )
    GLSLCL_LATE(void, push_back, )
    GLSLCL_LATE(void, pop_back, )
    GLSLCL_LATE(typename Base::iterator, insert, )
#undef GLSLCL_LATE
    friend bool operator==(const Vector &a, const Vector &b) {
      return std::equal(a.begin(), a.end(), b.begin(), b.end());
    }
  };
};

} // namespace glslcl::compiler

#define vector type_identity_t<::glslcl::compiler::Late>::Vector
#include <llvm/Support/JSON.h>
#undef vector
#endif
