// PoCL parses a header of 900 kB for every kernel, and reads it even for one in its cache. That is
// two thirds of a small kernel's build. A CPU's kernels call few built-in functions, so they can
// declare those themselves.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace glslcl::runtime {

// Defines the guard of that header, which leaves it out. PoCL still includes the short one with
// the types and macros.
inline constexpr const char *kWithoutPoclHeader = "-D_OPENCL_H_ ";

// What `source` then needs in front of it. Nothing if it calls a function that is not known here.
std::optional<std::string> declarationsFor(llvm::StringRef source);

} // namespace glslcl::runtime
