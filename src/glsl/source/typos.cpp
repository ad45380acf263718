#include "glsl/source/typos.h"

#include <algorithm>

namespace glslcl::glsl {

void Speller::consider(llvm::StringRef candidate) {
  constexpr size_t kMostWork = 4'000'000; // edit distance is quadratic, and names may be countless
  if (bestDistance_ == 0 || candidate == typo_ ||
      std::max(candidate.size(), typo_.size()) - std::min(candidate.size(), typo_.size()) >=
          bestDistance_ ||
      (work_ += candidate.size() * typo_.size()) > kMostWork)
    return;

  unsigned distance = typo_.edit_distance(candidate, true, bestDistance_);
  if (typo_.equals_insensitive(candidate))
    distance = 0;
  else if (distance == 2 &&
           std::is_permutation(typo_.begin(), typo_.end(), candidate.begin(), candidate.end()))
    distance = 1; // swapped letters are one slip
  if (distance < bestDistance_ && distance < candidate.size() && distance < typo_.size()) {
    bestDistance_ = distance;
    best_ = candidate.str();
  }
}

std::string Speller::suggestion() const {
  return best_.empty() ? "" : "; did you mean '" + best_ + "'?";
}

} // namespace glslcl::glsl
