// Floats as sums of multiples of integers, as texture coordinates usually are. The arithmetic is
// taken as exact, and each factor keeps a bound on how far rounding may have moved it.
#pragma once

#include "opencl/interface/mirrors.h"
#include "opencl/tune/ranges.h"

#include <unordered_map>

namespace glslcl::opencl {

struct Affine {
  // `factor * integer * side^power`, where the side of an image is known only at run time.
  struct Term {
    double factor = 0;
    double magnitude = 0;         // of all that was added up to give the factor
    ir::Value *integer = nullptr; // null for 1
    uint32_t side = 0;            // the offset of its word; 0 if the power is
    int power = 0;
  };
  static Affine of(double number) { return {{{number, std::abs(number)}}}; }

  Affine plus(const Affine &other, double sign = 1) const;
  std::optional<Affine> times(const Affine &other) const;

  llvm::SmallVector<Term, 2> terms;
};

// A number as `(sum of multiples of integers + rest) / divisor`.
struct Lattice {
  llvm::SmallVector<std::pair<ir::Value *, int>, 2> multiples;
  int divisor = 1;
  double rest = 0;
  double drift = 0;    // how far the rest may be from that
  bool isExact = true; // no factor had to be rounded
};

class AffineForms {
public:
  AffineForms(const Lowering &lowering, const Ranges &ranges)
      : lowering_(lowering), mirrors_(lowering.interface), ranges_(ranges) {}

  // Give it instructions in order. It may add dead integer instructions before `inst`.
  void add(ir::Inst &inst);
  std::optional<Affine> operator[](ir::Value *value) const;
  std::optional<Affine> sideOf(unsigned resource, unsigned axis) const; // an image's size

  std::optional<Lattice> onLattice(const Affine &form) const;
  // Builds `floor((multiples + whole) / divisor)` as an int, or returns null if it might overflow.
  ir::Value *build(ir::Builder &builder, const Lattice &lattice, double whole);
  // The floor, if rounding cannot change it.
  ir::Value *certainFloor(ir::Builder &builder, const Affine &form);
  // Whether the number cannot be negative, and is so small that its integers are used as they are.
  bool isSmallAndPositive(const Affine &form) const;

private:
  void addCounters(ir::Inst &loop);
  std::optional<Affine> compute(ir::Inst &inst);
  std::optional<Affine> ofInteger(ir::Value *value) const;
  std::optional<Affine> ofWord(uint32_t offset, bool isFloat) const;
  Interval rangeOf(ir::Value *integer) const;

  const Lowering &lowering_;
  const Mirrors mirrors_;
  const Ranges &ranges_;
  std::unordered_map<ir::Value *, Affine> forms_;
  llvm::DenseMap<ir::Value *, Interval> built_;
};

} // namespace glslcl::opencl
