// Interval analysis of 32-bit integers. No range rests on a condition that differs between
// invocations, so each also holds in lanes that are masked off.
#pragma once

#include "opencl/tune/plan.h"

namespace glslcl::opencl {

struct Interval {
  int64_t low, high;
};

class Ranges {
public:
  // `quads`: ids may lie a block beyond the extent.
  Ranges(const Lowering &lowering, bool quads) : lowering_(lowering), quads_(quads) {}

  // Analyses the block, and replaces the comparisons, clamps and masks whose outcome is certain.
  bool refine(ir::Block &block);
  // As the value's own type reads it, or as an int.
  Interval of(ir::Value *value) const;
  Interval asSigned(ir::Value *value) const;

private:
  Interval bits(ir::Value *value) const; // congruent to the value modulo 2^32
  std::optional<Interval> compute(ir::Inst &inst) const;
  std::optional<Interval> ofId(ir::Inst &inst) const;
  ir::Value *decided(ir::Inst &inst) const;
  ir::Value *throughInt(ir::Inst &inst) const;
  bool refineLoop(ir::Inst &loop);

  const Lowering &lowering_;
  bool quads_;
  llvm::DenseMap<ir::Value *, Interval> known_;
};

bool isWord(const ir::Value *value); // a scalar int or uint

} // namespace glslcl::opencl
