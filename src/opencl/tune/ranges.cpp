#include "opencl/tune/ranges.h"

#include "glsl/ir/expr.h"
#include "glsl/ir/passes/analysis.h"

#include <bit>

namespace glslcl::opencl {

using namespace ir;

namespace {

constexpr int64_t kWordSpan = int64_t{1} << 32;
constexpr Interval kAnyInt{INT32_MIN, INT32_MAX}, kAnyUint{0, UINT32_MAX};
constexpr int64_t kWidestBlock = 32;

// Shifts `range` by a multiple of 2^32 so that it lies in `domain`. Returns all of `domain` if the
// range would wrap around there.
Interval within(Interval domain, Interval range) {
  int64_t low = domain.low + uint32_t(range.low - domain.low),
          high = low + (range.high - range.low);
  return high <= domain.high ? Interval{low, high} : domain;
}

Interval hull(Interval a, Interval b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

Interval product(Interval a, Interval b) {
  auto [low, high] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return high - low < kWordSpan ? Interval{low, high} : kAnyInt;
}

} // namespace

bool isWord(const Value *value) {
  const Type *type = value->type();
  return type->isScalar() && type->isInteger() && bytesOf(type->scalar()) == 4;
}

Interval Ranges::bits(Value *value) const {
  if (std::optional<int64_t> constant = constantInt(value))
    return {*constant, *constant};
  auto found = known_.find(value);
  return found == known_.end() ? kAnyInt : found->second;
}

Interval Ranges::asSigned(Value *value) const { return within(kAnyInt, bits(value)); }

Interval Ranges::of(Value *value) const {
  return within(value->type()->isSigned() ? kAnyInt : kAnyUint, bits(value));
}

std::optional<Interval> Ranges::ofId(Inst &inst) const {
  if (inst.is(Op::LocalId))
    return Interval{0, int64_t{lowering_.module.shader.localSize[inst.attr]} - 1};
  std::optional<uint32_t> extent = knownExtent(lowering_.options, inst.attr);
  if (!extent)
    return Interval{0, INT32_MAX};
  int64_t last = std::max<int64_t>(*extent, 1) - 1 + (quads_ ? kWidestBlock : 0);
  return Interval{0, inst.is(Op::GroupId) ? last / lowering_.module.shader.localSize[inst.attr]
                                          : last};
}

std::optional<Interval> Ranges::compute(Inst &inst) const {
  if (inst.is(Op::GlobalId) || inst.is(Op::LocalId) || inst.is(Op::GroupId))
    return ofId(inst);
  if (inst.operandCount() == 0)
    return std::nullopt;
  Value *first = inst.operands().front(), *last = inst.operands().back();
  if (inst.is(Op::Convert) && !first->type()->isFloating() && !first->type()->isSigned() &&
      bytesOf(first->type()->scalar()) < 4)
    return Interval{0, (1 << bitsOf(first->type()->scalar())) - 1};
  if (inst.is(Op::Convert) && first->type()->isBool())
    return Interval{0, 1};
  if (inst.is(Op::Select))
    return hull(of(inst.operand(1)), of(last));
  if (!isWord(first))
    return std::nullopt;
  if (isSignCast(inst))
    return bits(first);
  Interval a = of(first), b = of(last), x = asSigned(first), y = asSigned(last);
  bool constant = b.low == b.high;
  switch (inst.op) {
  case Op::Add:
    return Interval{x.low + y.low, x.high + y.high};
  case Op::Sub:
    return Interval{x.low - y.high, x.high - y.low};
  case Op::Mul:
    return product(x, y);
  case Op::Min:
    return Interval{std::min(a.low, b.low), std::min(a.high, b.high)};
  case Op::Max:
    return Interval{std::max(a.low, b.low), std::max(a.high, b.high)};
  case Op::And:
    if (a.low >= 0 || b.low >= 0)
      return Interval{0, std::min(a.low >= 0 ? a.high : b.high, b.low >= 0 ? b.high : a.high)};
    break;
  case Op::Or:
  case Op::Xor:
    if (a.low >= 0 && b.low >= 0)
      return Interval{
          0, std::min<int64_t>(a.high + b.high, std::bit_ceil(uint64_t(a.high | b.high) + 1) - 1)};
    break;
  case Op::Shl:
    if (constant && (b.low & 31) < 31)
      return product(x, {int64_t{1} << (b.low & 31), int64_t{1} << (b.low & 31)});
    break;
  case Op::Shr:
    if (constant)
      return Interval{a.low >> (b.low & 31), a.high >> (b.low & 31)};
    break;
  case Op::Div:
    if (constant && b.low > 0)
      return Interval{a.low / b.low, a.high / b.low};
    break;
  case Op::Rem:
    if (b.low > 0)
      return Interval{a.low < 0 ? 1 - b.high : 0, b.high - 1};
    break;
  default:
    break;
  }
  return std::nullopt;
}

Value *Ranges::decided(Inst &inst) const {
  if (inst.is(Op::Convert))
    return throughInt(inst);
  if (inst.operandCount() != 2 || !isElementwise(inst.op) || !isWord(inst.operand(0)))
    return nullptr;
  Value *first = inst.operand(0), *second = inst.operand(1);
  Interval a = of(first), b = of(second);
  bool below = a.high < b.low, notAbove = a.high <= b.low;
  bool above = a.low > b.high, notBelow = a.low >= b.high;
  auto answer = [&](bool yes, bool no) {
    return yes || no ? lowering_.module.boolean(yes) : nullptr;
  };
  switch (inst.op) {
  case Op::Lt:
    return answer(below, notBelow);
  case Op::Le:
    return answer(notAbove, above);
  case Op::Eq:
    return answer(false, below || above);
  case Op::Ne:
    return answer(below || above, false);
  case Op::Min:
  case Op::Max:
    return !notAbove && !notBelow ? nullptr : notAbove == inst.is(Op::Min) ? first : second;
  case Op::And:
    return a.low >= 0 && notAbove && b.low == b.high && std::has_single_bit(uint64_t(b.low) + 1)
               ? first
               : nullptr;
  case Op::Rem:
    return a.low >= 0 && below ? first : nullptr;
  default:
    return nullptr;
  }
}

// Processors convert an int to a float faster than a uint.
Value *Ranges::throughInt(Inst &inst) const {
  Value *number = inst.operand(0);
  if (!inst.type()->isFloating() || !isWord(number) || number->type()->isSigned() ||
      of(number).high > INT32_MAX)
    return nullptr;
  Builder builder(lowering_.module, inst);
  return builder.convert(builder.convert(number, Scalar::Int), inst.type()->scalar());
}

// A quotient or remainder by a power of two as a shift or a mask, whose bits later passes can
// follow. Any other instruction stays itself.
Value *Ranges::asBits(Inst &inst) const {
  if (!inst.is(Op::Div) && !inst.is(Op::Rem))
    return &inst;
  const int64_t divisor = constantInt(inst.operand(1)).value_or(0);
  if (divisor <= 0 || !std::has_single_bit(uint64_t(divisor)) || of(inst.operand(0)).low < 0)
    return &inst;
  Builder builder(lowering_.module, inst);
  const Expr number(builder, inst.operand(0));
  return inst.is(Op::Div) ? number >> std::countr_zero(uint64_t(divisor)) : number & (divisor - 1);
}

bool Ranges::refineLoop(Inst &loop) {
  bool changed = refine(loop.block(kHeader));
  std::optional<Induction> induction = inductionOf(loop);
  if (induction && isWord(induction->counter) && isa<Constant>(induction->first) &&
      isa<Constant>(induction->bound)) {
    int64_t first = of(induction->first).low,
            last = of(induction->bound).low - !induction->inclusive;
    if (first <= last && last + induction->step <= INT32_MAX)
      known_[induction->counter] = {first, last};
  }
  changed |= refine(loop.block(kBody));
  if (induction)
    known_.erase(induction->counter); // in the header it goes one step further
  return changed;
}

bool Ranges::refine(Block &block) {
  bool changed = false;
  for (Inst &inst : llvm::make_early_inc_range(block)) {
    if (inst.is(Op::Loop)) {
      changed |= refineLoop(inst);
    } else if (inst.nest) {
      for (Block *inner : inst.blocks())
        changed |= refine(*inner);
    } else if (Value *value = decided(inst)) {
      inst.replaceAndRemove(value);
      changed = true;
    } else if (std::optional<Interval> range = isWord(&inst) ? compute(inst) : std::nullopt) {
      Value *cheaper = asBits(inst);
      known_[cheaper] = *range;
      if (cheaper != &inst) {
        inst.replaceAndRemove(cheaper);
        changed = true;
      }
    }
  }
  return changed;
}

} // namespace glslcl::opencl
