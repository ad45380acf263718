// Opcodes and their attributes. ops.def is the one list of them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace glslcl::ir {

enum class Op : uint8_t {
#define OP(NAME, ...) NAME,
#include "glsl/ir/ops.def"
};

// How operand and result types relate. All but Own work on each component separately.
enum class Rule : uint8_t { Numeric, Integer, Bitwise, Floating, Compare, Conversion, Own };
enum class Effect : uint8_t { Pure, Allocates, Reads, Writes, Nests, Jumps };

// How the result differs between invocations.
enum Uniformity : uint8_t {
  AsOperands,  // only where an operand does
  PerGroup,    // between work-groups, but not within one
  PerSubgroup, // between subgroups, but not within one
  AlongAxis,   // it counts up along the axis that the attribute names
  Divergent,   // in any way, even with equal operands
};
// The invocations that take part in the instruction together. No pass may change which invocations
// reach it.
enum Convergence : uint8_t { Alone, WholeQuad, ActiveSubgroup, WholeGroup };

// What an instruction's attribute holds.
enum class AttrKind : uint8_t {
  None,
  Index,      // a number
  Swizzle,    // 4 bits a component, the first lowest
  Atomic,     // an AtomicOp
  Texture,    // TextureFlag bits
  Scope,      // a Scope
  Derivative, // DerivativeFlag bits
  Access,     // AccessFlag bits
  Loop,       // LoopHint bits
  Combiner,   // a Combiner
};

enum class AtomicOp : uint8_t { Add, Min, Max, And, Or, Xor, Exchange, CompSwap };
enum class Combiner : uint8_t { Add, Mul, Min, Max, And, Or, Xor };
enum class Scope : uint8_t { Device, Group, Shared };
// A sample with neither Lod nor Grad takes derivatives in a fragment shader, and level 0 elsewhere.
enum TextureFlag : uint8_t { HasBias = 1, HasLod = 2, HasGrad = 4, HasOffset = 8 };
enum DerivativeFlag : uint8_t { AlongY = 1, Coarse = 2 };
enum LoopHint : uint8_t { Unroll = 1, DontUnroll = 2 };
enum AccessFlag : uint8_t {
  IsVolatile = 1,  // `coherent` or `volatile`: never merged, moved or dropped
  IsAligned = 2,   // a vector access whose address is a multiple of its whole size
  IsUnaligned = 4, // a scalar read at any byte
  IsScattered = 8, // invocations read different entries of a table, or lanes different rows
  IsOwned = 16,    // no other invocation touches the address, so an idle lane may rewrite its value
};
// Coordinates are normalised floats, or integers with WholeTexels. With neither wrap bit they clamp
// to the edge, and with both they meet a border of zeros.
enum HardwareSampler : uint8_t {
  FilterLinear = 1,
  WrapRepeat = 2,
  WrapMirror = 4,
  WholeTexels = 8
};

constexpr unsigned kMany = ~0U;

struct OpInfo {
  std::string_view mnemonic;
  Rule rule;
  unsigned minOperands, maxOperands;
  Effect effect;
  AttrKind attr;
  Uniformity uniformity = AsOperands;
  Convergence convergence = Alone;
};

inline constexpr OpInfo kOps[] = {
#define OP(NAME, MNEMONIC, RULE, MIN, MAX, EFFECT, ...)                                            \
  {MNEMONIC, Rule::RULE, MIN, MAX, Effect::EFFECT, AttrKind::__VA_ARGS__},
#include "glsl/ir/ops.def"
};

class OpSet {
public:
  constexpr OpSet() = default;
  constexpr OpSet(std::initializer_list<Op> ops) {
    for (Op op : ops)
      (unsigned(op) < 64 ? low_ : high_) |= uint64_t{1} << unsigned(op) % 64;
  }

  constexpr bool has(Op op) const {
    return (unsigned(op) < 64 ? low_ : high_) >> unsigned(op) % 64 & 1;
  }
  constexpr bool meets(OpSet other) const { return (low_ & other.low_) | (high_ & other.high_); }
  constexpr bool covers(OpSet other) const {
    return !((other.low_ & ~low_) | (other.high_ & ~high_));
  }
  constexpr void add(OpSet other) {
    low_ |= other.low_;
    high_ |= other.high_;
  }

private:
  static_assert(std::size(kOps) <= 128);
  uint64_t low_ = 0, high_ = 0;
};

constexpr OpSet kDotOps{Op::DotSS, Op::DotSU, Op::DotUU};

constexpr unsigned kMaxSubgroupSize = 32;
constexpr OpSet kSubgroupOps{Op::SubgroupLane,    Op::Ballot, Op::Shuffle,
                             Op::SubgroupBarrier, Op::Reduce, Op::InclusiveScan,
                             Op::ExclusiveScan};

constexpr const OpInfo &info(Op op) { return kOps[static_cast<unsigned>(op)]; }
constexpr bool isElementwise(Op op) { return info(op).rule != Rule::Own; }

} // namespace glslcl::ir
