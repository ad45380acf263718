#include "opencl/convolution/terms.h"

#include "glsl/ir/evaluate.h"

#include <algorithm>
#include <cmath>

namespace glslcl::opencl::conv {

using ir::Op;
using ir::Scalar;

namespace {

// These bound the time that is spent on a shader that turns out to be something else.
constexpr size_t kMostEntries = size_t{1} << 26, kMostTerms = size_t{1} << 20;
constexpr unsigned kLargeTerm = 1024; // no larger term is rewritten, so recursion stays shallow

bool isReal(Scalar scalar) { return scalar == Scalar::Float || scalar == Scalar::Half; }

} // namespace

Terms::Terms(ir::Module &module, Position extents, const std::vector<Image> &images)
    : module_(module), extents_(extents), images_(images) {
  add({});
}

Id Terms::add(const Term &term) {
  const auto [found, isNew] = ids_.emplace(term, terms_.size());
  if (isNew) {
    if (terms_.size() > kMostTerms)
      throw Mismatch{"it computes too much"};
    unsigned size = 1;
    for (const Id operand : term.operands())
      size += sizes_[operand];
    terms_.push_back(term);
    sizes_.push_back(std::min(size, kLargeTerm));
  }
  return found->second;
}

Id Terms::number(Scalar scalar, uint64_t bits) {
  return add({Term::Number, scalar, {}, {}, bits & (UINT64_MAX >> (64 - ir::bitsOf(scalar)))});
}

Id Terms::real(double value) { return number(Scalar::Float, ir::encodeReal(Scalar::Float, value)); }

Id Terms::tap(Term::Kind kind, unsigned image, unsigned component, Id x, Id y) {
  const ir::Format &format = *images_[image].format;
  if (component >= format.channels())
    return real(component == 3);
  if (!terms_[x].isKnown() || !terms_[y].isKnown())
    return kUnknown;
  const bool isHalf =
      kind == Term::Tap && format.encoding == ir::Encoding::Float && format.bits[0] == 16;
  return add({kind, isHalf ? Scalar::Half : Scalar::Float, {}, {x, y}, 4 * image + component});
}

bool Terms::forEach(unsigned axes, llvm::function_ref<bool(const Position &)> visit) const {
  const auto end = [&](Axis axis) { return axes >> axis & 1 ? extents_[axis] : 1; };
  for (Position at = {}; at[kGroupY] < end(kGroupY); ++at[kGroupY])
    for (at[kGroupX] = 0; at[kGroupX] < end(kGroupX); ++at[kGroupX])
      for (at[kLocalY] = 0; at[kLocalY] < end(kLocalY); ++at[kLocalY])
        for (at[kLocalX] = 0; at[kLocalX] < end(kLocalX); ++at[kLocalX])
          if (!visit(at))
            return false;
  return true;
}

size_t Terms::entryOf(unsigned axes, const Position &position) const {
  size_t entry = 0;
  for (const Axis axis : {kGroupY, kGroupX, kLocalY, kLocalX})
    if (axes >> axis & 1)
      entry = entry * extents_[axis] + position[axis];
  return entry;
}

Id Terms::tabulate(Scalar scalar, unsigned axes,
                   llvm::function_ref<uint32_t(const Position &)> at) {
  Table table = {axes};
  forEach(axes, [&](const Position &position) {
    if (++entries_ > kMostEntries)
      throw Mismatch{"it computes too much from its position"};
    table.entries.push_back(at(position) & (UINT32_MAX >> (32 - ir::bitsOf(scalar))));
    return true;
  });
  const auto entryAt = [&](const Position &it) { return table.entries[entryOf(axes, it)]; };
  for (unsigned axis = 0; axis < 4; ++axis) {
    const auto isAsAtFirst = [&](const Position &position) {
      Position first = position;
      first[axis] = 0;
      return entryAt(position) == entryAt(first);
    };
    if (axes >> axis & 1 && forEach(axes, isAsAtFirst))
      return tabulate(scalar, axes & ~(1U << axis), entryAt);
  }
  if (axes == 0)
    return number(scalar, table.entries[0]);
  const auto [found, isNew] = tableIndices_.emplace(std::move(table), tables_.size());
  if (isNew)
    tables_.push_back(&found->first);
  return add({Term::Table, scalar, {}, {}, found->second});
}

unsigned Terms::axesOf(Id id) const {
  return terms_[id].kind == Term::Table ? tables_[terms_[id].bits]->axes : 0;
}

uint64_t Terms::bitsAt(Id id, const Position &position) const {
  const Term &term = terms_[id];
  if (term.kind == Term::Number)
    return term.bits;
  const Table &table = *tables_[term.bits];
  return table.entries[entryOf(table.axes, position)];
}

double Terms::valueAt(Id id, const Position &position) const {
  return ir::Constant(module_.types.scalar(terms_[id].scalar), bitsAt(id, position), {}).asDouble();
}

std::optional<double> Terms::numberOf(Id id) const {
  return terms_[id].kind == Term::Number ? std::optional(valueAt(id)) : std::nullopt;
}

Division Terms::divisionAlong(Axis axis) const {
  constexpr uint32_t kMostParts = 16;
  Division finest;
  for (const Table *table : tables_) {
    const std::vector<uint32_t> &entries = table->entries;
    const uint32_t size = entries.size(), parts = entries.back() + 1;
    // With as many parts as each has pixels, it is more likely the position within a part.
    if (table->axes != 1U << axis || parts > kMostParts || int(parts) <= finest.parts ||
        size % parts != 0 || size <= parts * parts)
      continue;
    for (const bool isInterleaved : {false, true}) {
      uint32_t pixel = 0;
      while (pixel < size &&
             entries[pixel] == (isInterleaved ? pixel % parts : pixel * parts / size))
        ++pixel;
      if (pixel == size)
        finest = {int(parts), isInterleaved};
    }
  }
  return finest;
}

// Computes an operation on numbers and tables. One that joins columns and rows stays as it is.
Id Terms::evaluate(const Term &operation) {
  const llvm::ArrayRef<Id> ids = operation.operands();
  unsigned axes = 0;
  for (const Id id : ids)
    axes |= axesOf(id);
  const auto at = [&](const Position &position) {
    const auto constant = [&](size_t index) {
      const Id id = ids[std::min(index, ids.size() - 1)];
      return ir::Constant(module_.types.scalar(terms_[id].scalar), bitsAt(id, position), {});
    };
    const ir::Constant a = constant(0), b = constant(1), c = constant(2);
    const std::array operands = {&a, &b, &c};
    return ir::evaluateBits(operation.op, module_.types.scalar(operation.scalar),
                            {operands.data(), ids.size()});
  };
  if (axes == 0)
    return number(operation.scalar, at({}));
  if ((axes & kGroupAxes) == kGroupAxes || ir::bytesOf(operation.scalar) > 4)
    return add(operation);
  if (const auto found = ids_.find(operation); found != ids_.end())
    return found->second;
  const Id result = tabulate(operation.scalar, axes, at);
  return ids_[operation] = result;
}

Id Terms::apply(Op op, Scalar result, llvm::ArrayRef<Id> operands) {
  if (op == Op::Select)
    return select(operands[0], operands[1], operands[2]);
  if (llvm::is_contained(operands, kUnknown))
    return kUnknown;
  Term term = {Term::Operation, result, op};
  llvm::copy(operands.take_front(term.ids.size()), term.ids.begin());
  if (llvm::all_of(operands, [&](Id id) { return terms_[id].isKnown(); }))
    return evaluate(term);
  if (op == Op::Convert)
    return convert(result, operands[0]);
  if (op == Op::Fma)
    return apply(Op::Add, result, {apply(Op::Mul, result, operands.take_front(2)), operands[2]});
  if (ir::kDotOps.has(op))
    return dot(op, result, operands);
  for (unsigned side = 0; op == Op::Mul && side < 2; ++side)
    if (numberOf(operands[side]) == 1)
      return operands[1 - side];
  products_ += op == Op::Mul;
  return add(term);
}

// Halves and floats are alike here, but for the rounding of a float to a half. As in a tuned
// kernel, sums of halves are not rounded at each step.
Id Terms::convert(Scalar result, Id value) {
  const Scalar from = terms_[value].scalar;
  if (from == result || (from == Scalar::Half && result == Scalar::Float))
    return value;
  return add({Term::Operation, result, Op::Convert, {value}});
}

std::array<double, 2> Terms::rangeOf(Id id, unsigned depth) const {
  const Term &term = terms_[id];
  if (const std::optional<double> known = numberOf(id))
    return {*known, *known};
  if (term.kind != Term::Operation || depth > 6)
    return {-INFINITY, INFINITY};
  const auto [low, high] = rangeOf(term.ids[0], depth + 1);
  const auto [otherLow, otherHigh] = rangeOf(term.ids[1], depth + 1);
  if (term.op == Op::Min)
    return {std::min(low, otherLow), std::min(high, otherHigh)};
  if (term.op == Op::Max)
    return {std::max(low, otherLow), std::max(high, otherHigh)};
  if (term.op == Op::Mul && otherLow == otherHigh && otherLow > 0)
    return {low * otherLow, high * otherLow};
  if (term.op == Op::RoundEven)
    return {std::nearbyint(low), std::nearbyint(high)};
  return {-INFINITY, INFINITY};
}

// Undoes packing: finds the rounded float that a byte of the word holds.
Id Terms::byteOf(Id word, int index, bool isSigned) {
  const Term term = terms_[word];
  const Id zero = real(0);
  if (term.kind == Term::Number)
    return real(isSigned ? int8_t(term.bits >> 8 * index) : uint8_t(term.bits >> 8 * index));
  if (term.kind != Term::Operation || sizeOf(word) == kLargeTerm || ir::bytesOf(term.scalar) != 4)
    return kUnknown;
  const Id first = term.ids[0];
  const double second = numberOf(term.ids[1]).value_or(-1);
  if (term.op == Op::Convert && terms_[first].is(Op::RoundEven)) {
    const auto [low, high] = rangeOf(first);
    const double least = isSigned ? -128 : 0;
    return index == 0 && term.scalar == Scalar::Int && low >= least && high <= least + 255
               ? first
               : kUnknown;
  }
  if ((term.op == Op::Convert || term.op == Op::Bitcast) && !isReal(terms_[first].scalar))
    return byteOf(first, index, isSigned);
  if (term.op == Op::And && second == 255)
    return index == 0 ? byteOf(first, 0, isSigned) : zero;
  if (term.op == Op::Shl && (second == 8 || second == 16 || second == 24))
    return 8 * index < second ? zero : byteOf(first, index - int(second) / 8, isSigned);
  if (term.op != Op::Or)
    return kUnknown;
  const Id left = byteOf(first, index, isSigned), right = byteOf(term.ids[1], index, isSigned);
  return left == zero ? right : right == zero ? left : kUnknown;
}

// The products are floats that hold integers, and their sum has the dot product's own type.
Id Terms::dot(Op op, Scalar result, llvm::ArrayRef<Id> operands) {
  Id sum = operands[2];
  for (int index = 0; index < 4; ++index) {
    const Id product = apply(
        Op::Mul, Scalar::Float,
        {byteOf(operands[0], index, op != Op::DotUU), byteOf(operands[1], index, op == Op::DotSS)});
    if (product == kUnknown || sum == kUnknown)
      return kUnknown;
    sum = add({Term::Operation, result, Op::Add, {sum, product}});
  }
  return sum;
}

std::optional<std::array<Id, 2>> Terms::confine(std::array<Id, 2> coordinates,
                                                Condition condition) {
  const Term term = terms_[condition.id];
  if (term.isKnown()) {
    const unsigned axes = axesOf(condition.id);
    Id &coordinate = coordinates[axes >> kGroupY & 1 || axes == 1 << kLocalY];
    coordinate = condition.holds ? select(condition.id, coordinate, integer(kOutside))
                                 : select(condition.id, integer(kOutside), coordinate);
    return coordinates;
  }
  if (sizeOf(condition.id) == kLargeTerm)
    return std::nullopt;
  if (term.is(Op::Not))
    return confine(coordinates, {term.ids[0], !condition.holds});
  if (!term.is(condition.holds ? Op::And : Op::Or))
    return std::nullopt;
  const auto partly = confine(coordinates, {term.ids[0], condition.holds});
  return partly ? confine(*partly, {term.ids[1], condition.holds}) : std::nullopt;
}

Id Terms::replaceTaps(Id id, llvm::function_ref<Id(const Term &)> replacement) {
  const Term term = terms_[id];
  if (term.kind != Term::Operation)
    return term.isTap() ? replacement(term) : id;
  llvm::SmallVector<Id, 3> operands;
  for (const Id operand : term.operands())
    operands.push_back(replaceTaps(operand, replacement));
  const size_t products = products_;
  const Id result = apply(term.op, term.scalar, operands);
  products_ = products;
  return result;
}

// A shader pads with zeros by testing its coordinates. Moving that test into the taps gives what a
// fetch outside the image would, provided that the value is zero when its taps are.
Id Terms::zeroUnless(Condition condition, Id value) {
  const auto zero = [&](const Term &tap) { return number(tap.scalar, 0); };
  if (sizeOf(value) == kLargeTerm || !confine({integer(0), integer(0)}, condition) ||
      numberOf(replaceTaps(value, zero)) != 0)
    return kUnknown;
  return replaceTaps(value, [&](const Term &term) {
    const auto inside = confine({term.ids[0], term.ids[1]}, condition);
    return inside && term.kind == Term::Tap
               ? tap(Term::Tap, term.bits / 4, term.bits % 4, (*inside)[0], (*inside)[1])
               : kUnknown;
  });
}

// Rewrites `condition ? sum : start`, where `sum` is `start` plus some taps, without the choice.
Id Terms::addOnlyIf(Condition condition, Id sum, Id start) {
  const Scalar scalar = terms_[sum].scalar;
  if (!isReal(scalar))
    return kUnknown;
  if (numberOf(start) == 0)
    return zeroUnless(condition, sum);
  std::vector<Id> addends;
  for (; sum > start && terms_[sum].is(Op::Add); sum = terms_[sum].ids[0])
    addends.push_back(terms_[sum].ids[1]);
  if (sum != start)
    return kUnknown;
  for (const Id addend : addends)
    sum = apply(Op::Add, scalar, {sum, zeroUnless(condition, addend)});
  return sum;
}

Id Terms::select(Id condition, Id onTrue, Id onFalse) {
  if (const std::optional<double> known = numberOf(condition); known || onTrue == onFalse)
    return known == 0 ? onFalse : onTrue;
  if (terms_[condition].is(Op::Not))
    return select(terms_[condition].ids[0], onFalse, onTrue);
  if (terms_[onTrue].is(Op::Select) && terms_[onTrue].ids[0] == condition)
    onTrue = terms_[onTrue].ids[1];
  if (terms_[onFalse].is(Op::Select) && terms_[onFalse].ids[0] == condition)
    onFalse = terms_[onFalse].ids[2];
  // A half beside a float is one whose conversion was left out.
  const Scalar scalar = terms_[terms_[onTrue].scalar == Scalar::Half ? onFalse : onTrue].scalar;
  const Term term = {Term::Operation, scalar, Op::Select, {condition, onTrue, onFalse}};
  if (llvm::all_of(term.ids, [&](Id id) { return terms_[id].isKnown(); }) &&
      terms_[evaluate(term)].isKnown())
    return evaluate(term);
  for (const bool holds : {true, false}) {
    const Id chosen = holds ? onTrue : onFalse, other = holds ? onFalse : onTrue;
    if (const std::optional<double> flag = numberOf(other); flag && scalar == Scalar::Bool) {
      const bool negates = holds == (*flag != 0);
      return apply(*flag != 0 ? Op::Or : Op::And, scalar,
                   {negates ? apply(Op::Not, scalar, condition) : condition, chosen});
    }
    if (const Id padded = addOnlyIf({condition, holds}, chosen, other); padded != kUnknown)
      return padded;
  }
  return add(term); // an unknown arm may yet be replaced, by a store under the opposite condition
}

Id Terms::gatherAnew(const std::vector<Held> &held) {
  const Term first = terms_[held[0].id];
  unsigned axes = kLocalAxes;
  for (const Held &it : held) {
    const Term &term = terms_[it.id];
    const bool isAlike =
        first.isKnown() ? term.isKnown()
                        : term.kind == first.kind && term.op == first.op && term.bits == first.bits;
    if (!isAlike || term.scalar != first.scalar || sizeOf(it.id) == kLargeTerm)
      return kUnknown;
    axes |= axesOf(it.id);
  }
  if (first.kind == Term::Unknown || (axes & kGroupAxes) == kGroupAxes ||
      ir::bytesOf(first.scalar) > 4)
    return kUnknown;
  if (first.isKnown())
    return tabulate(first.scalar, axes, [&](const Position &at) {
      const Held &it = held[at[kLocalY] * extents_[kLocalX] + at[kLocalX]];
      return bitsAt(it.id, {it.x, it.y, at[kGroupX], at[kGroupY]});
    });
  llvm::SmallVector<Id, 3> operands;
  while (operands.size() < (first.isTap() ? 2 : first.operands().size())) {
    std::vector<Held> inner = held;
    for (Held &it : inner)
      it.id = terms_[it.id].ids[operands.size()];
    operands.push_back(gather(inner));
  }
  return first.isTap() ? tap(first.kind, first.bits / 4, first.bits % 4, operands[0], operands[1])
                       : apply(first.op, first.scalar, operands);
}

Id Terms::gather(const std::vector<Held> &held) {
  if (const auto found = gathered_.find(held); found != gathered_.end())
    return found->second;
  if ((entries_ += 4 * held.size()) > kMostEntries)
    throw Mismatch{"it reads too much shared memory"};
  const Id result = gatherAnew(held);
  return gathered_[held] = result;
}

} // namespace glslcl::opencl::conv
