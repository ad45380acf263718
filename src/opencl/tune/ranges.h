// Finds the range of values that each 32-bit integer can have, and removes checks that cannot fail.
// No range relies on a condition that differs between invocations, so the ranges also hold in lanes
// that are masked off.
#pragma once

#include "opencl/tune/plan.h"

namespace glslcl::opencl {

struct Interval {
  int64_t low, high;
};

class Ranges {
public:
  // If `quads`, whole blocks run at the edges, so ids may exceed the extent by up to one block.
  Ranges(const Lowering &lowering, bool quads) : lowering_(lowering), quads_(quads) {}

  // Analyses the block, and replaces the comparisons, clamps and masks whose outcome is certain.
  bool refine(ir::Block &block);
  // `of` reads the bits as the value's own type, signed or not. `asSigned` reads them as an int.
  Interval of(ir::Value *value) const;
  Interval asSigned(ir::Value *value) const;

private:
  Interval bits(ir::Value *value) const; // congruent to the value modulo 2^32
  std::optional<Interval> compute(ir::Inst &inst) const;
  std::optional<Interval> ofId(ir::Inst &inst) const;
  ir::Value *decided(ir::Inst &inst) const;
  ir::Value *throughInt(ir::Inst &inst) const;
  ir::Value *asBits(ir::Inst &inst) const;
  bool refineLoop(ir::Inst &loop);

  const Lowering &lowering_;
  bool quads_;
  llvm::DenseMap<ir::Value *, Interval> known_;
};

bool isWord(const ir::Value *value); // a scalar int or uint

} // namespace glslcl::opencl
