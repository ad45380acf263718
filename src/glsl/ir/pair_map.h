// A map keyed by a pointer and a word. LLVM's own hash of a pair costs more than the lookup, and
// takes only the low half of a 64-bit number.
#pragma once

#include <llvm/ADT/DenseMap.h>

namespace glslcl::ir {

using PairKey = std::pair<const void *, uint64_t>;

struct PairKeyInfo : llvm::DenseMapInfo<PairKey> {
  static unsigned getHashValue(const PairKey &key) {
    constexpr uint64_t kMixer = 0x9e3779b97f4a7c15;
    uint64_t word = key.second ^ key.second >> 32;
    return (reinterpret_cast<uintptr_t>(key.first) + word * kMixer) * kMixer >> 32;
  }
};

template <class Mapped>
using PairMap = llvm::DenseMap<PairKey, Mapped, PairKeyInfo>;

} // namespace glslcl::ir
