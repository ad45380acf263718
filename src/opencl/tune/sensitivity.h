// Finds the floats whose last bits can visibly change the picture, because they soon reach an
// operation such as `floor` or a comparison. For example, `floor(x / w)` must be exact where w
// divides x, although an `x / w` that is only stored need not be.
#pragma once

#include "glsl/ir/ir.h"

#include <llvm/ADT/DenseMap.h>

namespace glslcl::opencl {

// Needs scalarized code.
class Sensitivity {
public:
  enum Use : uint8_t {
    Rounded = 1,  // to a whole number, as by `floor`, `fract`, `mod` or `int`
    Compared = 2, // with another number, or with the edge of a function's domain
    Angle = 4,    // of a sine or cosine, which may be a hash
    Radicand = 8, // of a function that gives NaN below zero
  };

  explicit Sensitivity(ir::Block &body);
  // Whether the value has one of these uses, directly or after a few operations.
  bool has(const ir::Value *value, unsigned uses) const { return known_.lookup(value).uses & uses; }

private:
  struct Entry {
    uint8_t uses = 0;
    uint8_t reach = 0; // how many more operations backwards the uses are passed on
  };

  void visit(ir::Block &block);
  void visit(ir::Inst &inst);
  void add(ir::Value *value, Entry entry);

  llvm::DenseMap<const ir::Value *, Entry> known_;
};

} // namespace glslcl::opencl
