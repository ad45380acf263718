// Expresses floats as sums of constant multiples of integers, such as `(x + 0.5) / width`. Most
// texture coordinates have this form, which shows which texel they fall on. The analysis treats
// arithmetic as exact, but keeps for each factor a bound on the error that rounding may add.
#pragma once

#include "opencl/interface/block_copies.h"
#include "opencl/tune/ranges.h"

#include <unordered_map>

namespace glslcl::opencl {

struct Affine {
  // `factor * integer * side^power`, where `side` is an image's width or height that is known only
  // at run time.
  struct Term {
    double factor = 0;
    double magnitude = 0;         // the summed sizes of the factor's parts; bounds its error
    ir::Value *integer = nullptr; // null for 1
    uint32_t side = 0;            // its byte offset in the parameters; 0 if `power` is 0
    int power = 0;
  };
  static Affine of(double number) { return {{{number, std::abs(number)}}}; }

  Affine plus(const Affine &other, double sign = 1) const;
  std::optional<Affine> times(const Affine &other) const;

  llvm::SmallVector<Term, 2> terms;
  bool hasQuotient = false; // which floats round, even where its factor cancels here
};

// An Affine rewritten with whole factors, as `(sum of multiples of integers + rest) / divisor`.
struct Lattice {
  llvm::SmallVector<std::pair<ir::Value *, int>, 2> multiples;
  int divisor = 1;
  double rest = 0;
  double drift = 0;    // how far the true remainder may be from `rest`
  bool isExact = true; // no factor had to be rounded
};

class AffineForms {
public:
  AffineForms(const Lowering &lowering, const Ranges &ranges)
      : lowering_(lowering), copies_(lowering.interface), ranges_(ranges) {}

  // Call this for each instruction in order. It may insert unused integer instructions before
  // `inst`.
  void add(ir::Inst &inst);
  std::optional<Affine> operator[](ir::Value *value) const;
  std::optional<Affine> sideOf(unsigned resource, unsigned axis) const; // an image's size

  std::optional<Lattice> onLattice(const Affine &form) const;
  // Builds `floor((multiples + whole) / divisor)` as an int, or returns null if it might overflow.
  ir::Value *build(ir::Builder &builder, const Lattice &lattice, double whole);
  // Builds the floor of `form` as an int, or returns null if rounding could change it.
  ir::Value *certainFloor(ir::Builder &builder, const Affine &form);
  // Whether the number is never negative, and is small enough that `build` need not clamp its
  // integers.
  bool isSmallAndPositive(const Affine &form) const;

private:
  void addCounters(ir::Inst &loop);
  std::optional<Affine> compute(ir::Inst &inst);
  std::optional<Affine> ofInteger(ir::Value *value) const;
  std::optional<Affine> ofWord(uint32_t offset, bool isFloat) const;
  Interval rangeOf(ir::Value *integer) const;

  const Lowering &lowering_;
  const BlockCopies copies_;
  const Ranges &ranges_;
  std::unordered_map<ir::Value *, Affine> forms_;
  llvm::DenseMap<ir::Value *, Interval> built_;
};

} // namespace glslcl::opencl
