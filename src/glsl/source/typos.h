// Finds the name that a misspelt one most likely means.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <string>

namespace glslcl::glsl {

class Speller {
public:
  explicit Speller(llvm::StringRef typo, size_t mostSlips = 3)
      : typo_(typo), bestDistance_(std::min(mostSlips, (typo.size() + 1) / 3) + 1) {}

  // Of equally near candidates the first wins.
  void consider(llvm::StringRef candidate);
  // "; did you mean 'x'?", to end a message with, or nothing.
  std::string suggestion() const;

private:
  llvm::StringRef typo_;
  std::string best_;
  unsigned bestDistance_;
  size_t work_ = 0;
};

// If `name` belongs to HLSL, returns the end of a message that gives GLSL's equivalent. Otherwise
// returns an empty string.
std::string suggestForHlsl(llvm::StringRef name);

} // namespace glslcl::glsl
