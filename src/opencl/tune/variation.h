// Finds how each value differs between the lanes of a block: along x, along y, both or neither.
#pragma once

#include "opencl/tune/plan.h"

namespace glslcl::opencl {

struct Variation {
  bool x = false, y = false;
  std::optional<int32_t> stride; // set if it grows by this constant from lane to lane in a row

  bool varies() const { return x || y; }
  // Whether a row's values cannot be derived from that of its first lane.
  bool isArbitrary() const { return x && !stride; }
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
