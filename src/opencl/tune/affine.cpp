#include "opencl/tune/affine.h"

#include "glsl/ir/passes/analysis.h"
#include "opencl/lower/parameters.h"
#include "opencl/tune/known.h"

#include <bit>
#include <cmath>

namespace glslcl::opencl {

using namespace ir;

namespace {

constexpr size_t kMaxAffineTerms = 5;
constexpr int kMaxDivisor = 8, kMaxMultiple = 16;
constexpr double kRounding = 0x1p-21; // the relative error of a few float operations
// Floats hold every integer up to this one. A larger integer is clamped to it, which still lies far
// outside any texture.
constexpr int64_t kCountable = 1 << 24;

} // namespace

Affine Affine::plus(const Affine &other, double sign) const {
  Affine sum = *this;
  sum.hasQuotient |= other.hasQuotient;
  for (Term term : other.terms) {
    term.factor *= sign;
    auto *same = llvm::find_if(sum.terms, [&](const Term &own) {
      return own.integer == term.integer && own.side == term.side && own.power == term.power;
    });
    if (same == sum.terms.end()) {
      sum.terms.push_back(term);
    } else {
      same->factor += term.factor;
      same->magnitude += term.magnitude;
    }
  }
  return sum;
}

std::optional<Affine> Affine::times(const Affine &other) const {
  Affine product{.hasQuotient = hasQuotient || other.hasQuotient};
  for (const Term &a : terms) {
    for (const Term &b : other.terms) {
      if ((a.integer && b.integer) || (a.power && b.power && a.side != b.side))
        return std::nullopt;
      int power = a.power + b.power;
      Term term{a.factor * b.factor, a.magnitude * b.magnitude, a.integer ? a.integer : b.integer,
                power ? std::max(a.side, b.side) : 0, power};
      if (term.magnitude != 0)
        product = product.plus({{term}});
    }
  }
  return product;
}

std::optional<Affine> AffineForms::operator[](Value *value) const {
  if (auto *constant = dyn_cast<Constant>(value))
    return std::isfinite(constant->asDouble()) ? std::optional(Affine::of(constant->asDouble()))
                                               : std::nullopt;
  auto found = forms_.find(value);
  return found == forms_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Affine> AffineForms::ofWord(uint32_t offset, bool isFloat) const {
  for (const SizeRatio &ratio : lowering_.options.known.ratios)
    if (ratio.word == offset && ratio.isFloat == isFloat) {
      std::optional<uint32_t> side = knownWord(lowering_, ratio.side);
      if (side)
        return Affine::of(ratio.factor * std::pow(*side, ratio.power));
      return Affine{{{ratio.factor, std::abs(ratio.factor), nullptr, ratio.side, ratio.power}}};
    }
  return std::nullopt;
}

std::optional<Affine> AffineForms::sideOf(unsigned resource, unsigned axis) const {
  uint32_t offset = lowering_.interface.resources[resource].descriptor +
                    offsetof(ImageDescriptor, width) + 4 * size_t{axis};
  std::optional<uint32_t> known = knownWord(lowering_, offset);
  return known ? Affine::of(*known) : ofWord(offset, false);
}

std::optional<Affine> AffineForms::ofInteger(Value *value) const {
  if (!isWord(value))
    return std::nullopt;
  auto *inst = dyn_cast<Inst>(value);
  std::optional<Affine> size;
  if (Inst *query =
          inst && inst->is(Op::Extract) ? match(inst->operand(0), Op::ImageSize) : nullptr) {
    std::optional<unsigned> resource = resourceOfHandle(lowering_, query->operand(0));
    if (resource && inst->attr < query->operand(0)->type()->shape().axes() && inst->attr < 2 &&
        (query->operandCount() == 1 || isZero(query->operand(1))))
      size = sideOf(*resource, inst->attr);
  } else if (auto offset = inst ? promisableWord(lowering_, copies_, *inst) : std::nullopt) {
    size = ofWord(*offset, false);
  }
  if (size)
    return size;
  // Seeing through casts and constant offsets gives neighbouring taps one integer in common.
  if (inst && isSignCast(*inst))
    if (Interval range = rangeOf(inst->operand(0)); range.low >= 0 && range.high <= INT32_MAX)
      return ofInteger(inst->operand(0));
  auto [base, offset] = splitOffset(value);
  if (base && offset && rangeOf(value).low == rangeOf(base).low + offset &&
      rangeOf(value).high == rangeOf(base).high + offset)
    if (std::optional<Affine> start = ofInteger(base))
      return start->plus(Affine::of(double(offset)));
  return Affine{{{1, 1, value}}};
}

Interval AffineForms::rangeOf(Value *integer) const {
  if (auto found = built_.find(integer); found != built_.end())
    return found->second;
  Interval range = ranges_.of(integer);
  auto *cast = dyn_cast<Inst>(integer);
  // No viewport is wider than an image can be.
  if (lowering_.module.shader.stage == Stage::Fragment && cast &&
      match(isSignCast(*cast) ? cast->operand(0) : integer, Op::GlobalId))
    return {0, std::min<int64_t>(range.high, 1 << 18)};
  return range;
}

std::optional<Affine> AffineForms::compute(Inst &inst) {
  if (std::optional<uint32_t> offset = promisableWord(lowering_, copies_, inst))
    return ofWord(*offset, true);
  if (inst.is(Op::Convert))
    return ofInteger(inst.operand(0));
  if (inst.is(Op::Bitcast))
    if (auto *word = dyn_cast<Inst>(inst.operand(0)))
      if (std::optional<uint32_t> offset = promisableWord(lowering_, copies_, *word))
        return ofWord(*offset, true);
  if (!isElementwise(inst.op) || inst.operand(0)->type() != inst.type())
    return std::nullopt;
  std::optional<Affine> a = (*this)[inst.operand(0)], b = (*this)[inst.operands().back()];
  if (!a || !b)
    return std::nullopt;
  switch (inst.op) {
  case Op::Add:
  case Op::Sub:
    return a->plus(*b, inst.is(Op::Add) ? 1 : -1);
  case Op::Neg:
    return Affine().plus(*a, -1);
  case Op::Mul:
    return a->times(*b);
  case Op::Fma: {
    std::optional<Affine> factor = (*this)[inst.operand(1)];
    std::optional<Affine> product = factor ? a->times(*factor) : std::nullopt;
    return product ? std::optional(product->plus(*b)) : std::nullopt;
  }
  case Op::Div: {
    if (b->terms.size() != 1 || b->terms[0].integer || b->terms[0].factor == 0)
      return std::nullopt;
    auto [factor, magnitude, integer, side, power] = b->terms[0];
    return a->times({{{1 / factor, magnitude / (factor * factor), nullptr, side, -power}},
                     b->hasQuotient || std::abs(factor) != std::exp2(std::logb(factor))});
  }
  case Op::Floor: {
    Builder builder(lowering_.module, inst);
    Value *whole = certainFloor(builder, *a);
    return whole && !isa<Constant>(whole) ? std::optional(Affine{{{1, 1, whole}}}) : std::nullopt;
  }
  default:
    return std::nullopt;
  }
}

// A float loop counter with a whole step is its first value plus an integer.
void AffineForms::addCounters(Inst &loop) {
  auto isMultiple = [](Value *value, double unit) {
    auto *number = dyn_cast<Constant>(value);
    return number && std::abs(number->asDouble()) < 0x1p12 &&
           std::fmod(number->asDouble(), unit) == 0;
  };
  Builder builder(lowering_.module, *loop.block(kHeader).begin());
  for (auto [counter, first, next] :
       llvm::zip(loop.nest->params, loop.operands(), loop.block(kBody).yields())) {
    Inst *step = match(next, Op::Add);
    if (counter->type() == lowering_.module.types.f32() && step && step->operand(0) == counter &&
        isMultiple(first, 0.25) && isMultiple(step->operand(1), 1))
      forms_[counter] = Affine{{{1, 1, (Expr(builder, counter) - first).to(Scalar::Int)}}}.plus(
          Affine::of(cast<Constant>(first)->asDouble()));
  }
}

void AffineForms::add(Inst &inst) {
  if (inst.is(Op::Loop))
    return addCounters(inst);
  if (inst.type() != lowering_.module.types.f32() || inst.operandCount() == 0)
    return;
  if (std::optional<Affine> form = compute(inst); form && form->terms.size() <= kMaxAffineTerms)
    forms_[&inst] = std::move(*form);
}

std::optional<Lattice> AffineForms::onLattice(const Affine &form) const {
  constexpr double kMostDrift = 0.25;
  for (int divisor = 1; divisor <= kMaxDivisor; divisor *= 2) {
    Lattice lattice{.divisor = divisor, .isExact = !form.hasQuotient};
    for (const Affine::Term &term : form.terms) {
      double factor = term.factor * divisor, error = term.magnitude * divisor * kRounding;
      double multiple = term.power ? 0 : std::round(factor), excess = factor - multiple;
      if (!term.integer && !term.power) {
        lattice.rest += factor;
        lattice.drift += error;
        lattice.isExact &= term.magnitude < 0x1p16;
        continue;
      }
      if (!(std::abs(multiple) <= kMaxMultiple && error < 0x1p-14) ||
          (term.power && std::abs(excess) > error))
        return std::nullopt;
      lattice.isExact &= excess == 0 && !term.power;
      if (multiple != 0)
        lattice.multiples.emplace_back(term.integer, int(multiple));
      if (std::abs(excess) > error) { // the excess grows with the integer
        Interval range = rangeOf(term.integer);
        lattice.rest += excess * double(range.low + range.high) / 2;
        lattice.drift += std::abs(excess) * double(range.high - range.low) / 2;
      }
    }
    if (lattice.drift < kMostDrift)
      return lattice;
  }
  return std::nullopt;
}

Value *AffineForms::build(Builder &builder, const Lattice &lattice, double whole) {
  if (!(std::abs(whole) < kCountable))
    return nullptr;
  Expr sum(builder, builder.module.i32(0));
  Interval total{int64_t(whole), int64_t(whole)};
  for (auto [integer, multiple] : lattice.multiples) {
    Expr term = sum.with(integer);
    Interval range = rangeOf(integer);
    if (range.high > kCountable && !built_.count(integer))
      term = min(term, range.high = kCountable);
    if (range.low < -kCountable && !built_.count(integer))
      term = max(term, range.low = -kCountable);
    term = term.to(Scalar::Int);
    term = multiple == 1 ? term : term * multiple;
    sum = isZero(sum) ? term : sum + term;
    total.low += multiple * (multiple > 0 ? range.low : range.high);
    total.high += multiple * (multiple > 0 ? range.high : range.low);
  }
  if (std::max(-total.low, total.high) > INT32_MAX / 2)
    return nullptr;
  int shift = std::countr_zero(unsigned(lattice.divisor));
  sum = whole == 0 ? sum : sum + int64_t(whole);
  sum = shift ? sum >> shift : sum;
  if (isa<Inst>(static_cast<Value *>(sum)) &&
      !llvm::is_contained(llvm::make_first_range(lattice.multiples), static_cast<Value *>(sum)))
    built_[sum] = {total.low >> shift, total.high >> shift};
  return sum;
}

Value *AffineForms::certainFloor(Builder &builder, const Affine &form) {
  constexpr double kMargin = 1.0 / 64; // for the rounding of numbers as large as an image is wide
  std::optional<Lattice> lattice = onLattice(form);
  if (!lattice)
    return nullptr;
  double whole = std::floor(lattice->rest), margin = lattice->drift + kMargin;
  bool isClear = lattice->rest - margin >= whole && lattice->rest + margin < whole + 1;
  return isClear || (lattice->isExact && lattice->rest == whole) ? build(builder, *lattice, whole)
                                                                 : nullptr;
}

bool AffineForms::isSmallAndPositive(const Affine &form) const {
  constexpr double kSmall = 1 << 19;
  double low = 0, high = 0;
  for (const Affine::Term &term : form.terms) {
    Interval range = term.integer ? rangeOf(term.integer) : Interval{1, 1};
    if (term.power || double(std::max(-range.low, range.high)) > kSmall)
      return false;
    low += term.factor * double(term.factor > 0 ? range.low : range.high);
    high += term.factor * double(term.factor > 0 ? range.high : range.low);
  }
  return low >= 0 && high <= kSmall;
}

} // namespace glslcl::opencl
