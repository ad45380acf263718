// Uniformity analysis: how each value differs between the lanes of a block.
#pragma once

#include "opencl/tune/plan.h"

namespace glslcl::opencl {

struct Variation {
  bool x = false, y = false;
  std::optional<int32_t> stride; // if each lane of a row has this much more than the one before

  bool varies() const { return x || y; }
  bool isArbitrary() const { return x && !stride; } // a row is not given by its first lane
  bool operator==(const Variation &) const = default;
};

// Needs scalarized code without jumps.
class Variations {
public:
  Variations(ir::Block &body, LaneShape shape);
  Variation operator[](const ir::Value *value) const { return known_.lookup(value); }

private:
  void visit(ir::Block &block);
  void visitLoop(ir::Inst &loop);
  Variation of(ir::Inst &inst) const;
  std::optional<int32_t> strideOf(ir::Inst &inst) const;

  Variation everywhere_;
  llvm::DenseMap<const ir::Value *, Variation> known_;
  bool changed_ = true;
};

} // namespace glslcl::opencl
