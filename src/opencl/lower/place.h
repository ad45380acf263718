// A Place is the location of a GLSL value in raw memory. It turns loads, stores and atomics on that
// value into raw accesses of single scalars, which stay within bounds.
#pragma once

#include "glsl/ir/layout.h"
#include "opencl/interface/packed.h"
#include "opencl/lower/code.h"
#include "opencl/lower/lower.h"

#include <map>

namespace glslcl::opencl {

// Converts `index` to a uint and clamps it to less than `count`.
Expr clampedIndex(Code &code, Value *index, unsigned count);

// A counter's handle holds the index of its word in this many low bits, and the index of its
// resource above them.
constexpr unsigned kCounterWordBits = 20;

// Caches the offsets and strides for the blocks of one packing, such as std140. Computing one takes
// time in proportion to the size of the struct.
class BlockOffsets {
public:
  uint32_t ofField(const ir::Layout &structure, unsigned field);
  uint32_t strideOf(const ir::Layout &layout);

private:
  std::map<std::pair<const Type *, unsigned>, std::vector<uint64_t>> known_;
};

class Place {
public:
  // A value in the packed layout. An index that is out of range is clamped. If `componentMajor`, an
  // array of vectors keeps all first components together, then all second ones, and so on.
  static Place inWords(Code &code, PackedLayout &packed, const Type *type, Value *memory,
                       bool componentMajor = false, uint32_t firstWord = 0);
  static Place ofUniform(Code &code, PackedLayout &packed, const ir::Global &uniform,
                         const Lowering &lowering);
  // A uniform block or storage block. An index that is out of range reads zero and writes nothing.
  static Place inBlock(Code &code, BlockOffsets &offsets, const ir::Global &block,
                       unsigned resource, const Lowering &lowering);

  Place part(Value *index) const;
  // Performs a `load`, `store`, `atomic` or `array_length` on this place, and returns any result.
  Value *perform(const ir::Inst &inst) const;
  void copyFrom(const Place &source) const;

  // Whether a large array may be loaded or stored by a loop, which needs a temporary `var`.
  bool mayAddVariables = true;

private:
  // The number `variable * unit + constant`. The parts are kept separate so that the constant
  // offsets of nested members add up to one.
  struct Offset {
    Value *variable = nullptr;
    uint32_t constant = 0, unit = 1;
  };

  Place(Code &code, const Type *type, Value *memory);
  Place blockPart(Value *index) const;
  void advance(Offset &offset, Value *index, uint32_t stride) const;
  Expr countOf(uint32_t unit, const Offset &offset, uint32_t more = 0) const;
  Expr length() const;
  bool isLargeArray() const;
  bool isWordPair() const;
  Scalar storedScalar() const;
  Value *loadUniform() const;
  Value *load() const;
  Value *loadScalar() const;
  void store(Value *value) const;
  void storeScalar(Value *value) const;

  Code *code_;
  const Type *type_;
  Value *memory_, *row_, *inBounds_;
  Offset byte_{.unit = 4}, handle_;
  uint64_t flags_ = 0;
  PackedLayout *packed_ = nullptr;     // outside blocks
  uint32_t planeBytes_ = 0;            // if component-major
  std::optional<ir::Layout> layout_;   // in a block
  BlockOffsets *offsets_ = nullptr;    // in a block
  unsigned resource_ = 0;              // in a block
  const Lowering *lowering_ = nullptr; // in a block or a uniform
};

} // namespace glslcl::opencl
