// Finds the floats whose last bits can visibly change the picture, because they soon reach an
// operation such as `floor` or a comparison. For example, `floor(x / w)` must be exact where w
// divides x, although an `x / w` that is only stored need not be.
#pragma once

#include "glsl/ir/pinned.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <array>

namespace glslcl::opencl {

using ValueSet = llvm::DenseSet<const ir::Value *>;

// The instructions that a pass may rewrite: those that are about to be pinned, or else all that are
// not pinned.
struct Selection {
  const ValueSet *toPin = nullptr;
  bool has(const ir::Inst &inst) const { return toPin ? toPin->contains(&inst) : !isPinned(inst); }
};

// Needs scalarized code.
class Sensitivity {
public:
  enum Use : uint8_t {
    Rounded = 1,    // to a whole number, as by `floor`, `fract`, `mod` or `int`
    Compared = 2,   // with another number
    Angle = 4,      // of a sine or cosine, which may be a hash
    Radicand = 8,   // of a function that gives NaN below zero
    AtEdge = 16,    // of a function's domain, where one more bit gives NaN
    Magnified = 32, // by a large constant factor
  };

  explicit Sensitivity(ir::Block &body) { visit(body); }
  // Whether the value has one of these uses, directly or after a few operations.
  bool has(const ir::Value *value, unsigned uses) const;
  // As in `fract(value * 43758.5)`.
  bool isHashed(const ir::Value *value) const {
    return has(value, Magnified) && has(value, Rounded);
  }

private:
  // Element n holds the uses that are passed on through at least n more operations backwards. No
  // shader's author expects a longer calculation than this allows to be exact.
  using Entry = std::array<uint8_t, 6>;

  void visit(ir::Block &block);
  void visit(ir::Inst &inst);
  void add(ir::Value *value, Entry entry);

  llvm::DenseMap<const ir::Value *, Entry> known_;
};

// The values that come from a root or a transcendental function, and so are inexact in any case.
ValueSet findInexact(ir::Block &body);

// The results of straight-line code that are the same in every invocation.
ValueSet findUniformValues(ir::Block &body);

} // namespace glslcl::opencl
