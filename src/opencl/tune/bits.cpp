#include "opencl/tune/bits.h"

#include "glsl/ir/expr.h"
#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/passes/fold.h"
#include "opencl/tune/ranges.h"

#include <llvm/Support/MathExtras.h>

#include <bit>

namespace glslcl::opencl {

using namespace ir;

namespace {

constexpr unsigned kMostDepth = 16;

uint32_t lowest(unsigned count) { return llvm::maskTrailingOnes<uint32_t>(std::min(count, 32U)); }

class BitSplitter {
public:
  explicit BitSplitter(Module &module) : module_(module) {}

  // Folding moves the offsets on through sums, products and casts, to the next instruction here.
  bool rewrite(Inst &inst) {
    if (!isWord(&inst))
      return false;
    Builder builder(module_, inst);
    Value *better = split(builder, inst);
    if (!better)
      better = fold(module_, inst);
    if (better)
      inst.replaceAndRemove(better);
    return better;
  }

private:
  // A value as `base + offset`, where the offset lies in bits that are zero in the base.
  struct Parts {
    Value *base;
    uint32_t offset, room;
  };

  Parts partsOf(Value *value) {
    auto [base, offset] = splitOffset(value);
    if (!base)
      return {module_.zero(value->type()), uint32_t(offset), ~0U};
    const uint32_t room = zeros_.of(base);
    return uint32_t(offset) & ~room ? Parts{value, 0, zeros_.of(value)}
                                    : Parts{base, uint32_t(offset), room};
  }

  Value *split(Builder &builder, Inst &inst) {
    if (!OpSet{Op::And, Op::Or, Op::Xor, Op::Shr}.has(inst.op))
      return nullptr;
    if (zeros_.of(&inst) == ~0U)
      return module_.zero(inst.type());
    const Parts a = partsOf(inst.operand(0)), b = partsOf(inst.operand(1));
    const Expr base(builder, a.base), offset = base.with(a.offset);
    if (inst.is(Op::Or) || inst.is(Op::Xor)) {
      const uint32_t offsets = a.offset | b.offset;
      if (offsets == 0 || offsets & ~(a.room & b.room))
        return nullptr;
      return base.apply(inst.op, b.base) + offset.apply(inst.op, b.offset);
    }
    if (a.offset == 0 || !isa<Constant>(inst.operand(1)))
      return nullptr;
    return base.apply(inst.op, inst.operand(1)) + offset.apply(inst.op, inst.operand(1));
  }

  Module &module_;
  ZeroBits zeros_;
};

// A rewrite leaves its new instructions in place of the old one, and they are visited next.
bool splitIn(Block &block, BitSplitter &splitter) {
  bool changed = false;
  for (Block::iterator at = block.begin(); at != block.end();) {
    for (Block *inner : at->blocks())
      changed |= splitIn(*inner, splitter);
    Inst *previous = at == block.begin() ? nullptr : &*std::prev(at);
    if (splitter.rewrite(*at)) {
      changed = true;
      at = previous ? Block::iterator(std::next(previous->getIterator())) : block.begin();
    } else {
      ++at;
    }
  }
  return changed;
}

} // namespace

uint32_t ZeroBits::of(Value *value, unsigned depth) {
  if (!value->type()->isInteger() || bytesOf(value->type()->scalar()) < 4)
    return 0;
  if (std::optional<int64_t> constant = constantInt(value))
    return ~*constant;
  auto *inst = dyn_cast<Inst>(value);
  if (known_.count(value) || !inst || depth > kMostDepth)
    return known_.lookup(value);
  const uint32_t zeros = compute(*inst, depth);
  return known_[value] = zeros;
}

unsigned ZeroBits::alignment(Value *value) {
  return 1U << std::min(std::countr_one(of(value)), 16);
}

uint32_t ZeroBits::compute(Inst &inst, unsigned depth) {
  // A vector counts only as the way to a 64-bit value, whose low word is its first element.
  if (inst.is(Op::Convert) || inst.is(Op::Bitcast) || inst.is(Op::Construct))
    return of(inst.operand(0), depth + 1);
  if (!isElementwise(inst.op) || inst.operandCount() != 2)
    return 0;
  const uint32_t a = of(inst.operand(0), depth + 1), b = of(inst.operand(1), depth + 1);
  const std::optional<int64_t> constant = constantInt(inst.operand(1));
  const unsigned count = constant.value_or(0) & (bitsOf(inst.type()->scalar()) - 1);
  switch (inst.op) {
  case Op::Add:
    return (a | b) == ~0U ? a & b : lowest(std::countr_one(a & b));
  case Op::Sub:
    return lowest(std::countr_one(a & b));
  case Op::Mul:
    return lowest(std::countr_one(a) + std::countr_one(b));
  case Op::And:
    return a | b;
  case Op::Or:
  case Op::Xor:
    return a & b;
  case Op::Shl:
    return constant ? ~(uint64_t{~a} << count) : lowest(std::countr_one(a));
  case Op::Shr:
    if (!constant || !isWord(&inst))
      return 0;
    return inst.type()->isSigned() ? int32_t(a) >> count : ~(~a >> count);
  default:
    return 0;
  }
}

bool splitLowBits(Module &module, Function &function) {
  BitSplitter splitter(module);
  return splitIn(*function.body, splitter);
}

} // namespace glslcl::opencl
