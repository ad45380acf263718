#include "glsl/ir/passes/fold.h"

#include "glsl/ir/evaluate.h"
#include "glsl/ir/expr.h"
#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/pinned.h"

#include <cmath>

namespace glslcl::ir {
namespace {

bool isCommutative(Op op) {
  return llvm::is_contained(
      std::array{Op::Add, Op::Mul, Op::Min, Op::Max, Op::And, Op::Or, Op::Xor, Op::Eq, Op::Ne}, op);
}

// Whether the value is known to be neither an infinity nor a NaN, as a decoded texel and a pixel's
// centre are.
bool isFinite(Value *value) {
  if (auto *inst = dyn_cast<Inst>(value);
      inst && (inst->is(Op::Mul) || inst->is(Op::Add)) && inst->type()->isScalar())
    if (auto *term = dyn_cast<Constant>(inst->operand(1)); term && std::fabs(term->asDouble()) <= 1)
      value = inst->operand(0);
  Inst *conversion = match(value, Op::Convert);
  return conversion && !conversion->operand(0)->type()->isFloating();
}

// Whether a half can hold this float exactly.
bool fitsHalf(Value *value, unsigned depth = 0) {
  constexpr OpSet kExact{Op::Neg,   Op::Abs,  Op::Min,   Op::Max,
                         Op::Floor, Op::Ceil, Op::Trunc, Op::RoundEven};
  if (auto *constant = dyn_cast<Constant>(value))
    return value->type()->isScalar() &&
           decodeHalf(encodeHalf(constant->asDouble())) == constant->asDouble();
  auto *inst = dyn_cast<Inst>(value);
  if (inst && inst->is(Op::Convert))
    return inst->operand(0)->type()->scalar() == Scalar::Half;
  return inst && depth < 6 && kExact.has(inst->op) &&
         llvm::all_of(inst->operands(),
                      [&](Value *operand) { return fitsHalf(operand, depth + 1); });
}

class Folder {
public:
  Folder(Module &module, Inst &inst) : module_(module), inst_(inst), builder_(module, inst) {}

  Value *run() {
    if (Constant *known = evaluate(module_, inst_.op, inst_.type(), inst_.operands(), inst_.attr))
      return known;
    if (isCommutative(inst_.op) && isa<Constant>(inst_.operand(0)))
      inst_.setOperands(module_, {inst_.operand(1), inst_.operand(0)});
    if (info(inst_.op).rule == Rule::Compare)
      return comparison();
    if (inst_.is(Op::Convert) || inst_.is(Op::Bitcast))
      return conversion();
    if (inst_.is(Op::Not) || inst_.is(Op::Neg)) {
      Inst *inner = match(inst_.operand(0), inst_.op);
      return inner ? inner->operand(0) : nullptr;
    }
    if (isElementwise(inst_.op) && inst_.operandCount() == 2)
      return binary();
    switch (inst_.op) {
    case Op::Fma:
      return !module_.shader.precise && is(y(), 0) && isFinite(x()) ? inst_.operand(2) : nullptr;
    case Op::Select:
      return selection();
    case Op::Extract:
      return match(x(), Op::Construct) ? builder_.extract(x(), inst_.attr) : nullptr;
    case Op::Construct:
      return reassembly();
    case Op::Load:
      return tableEntry(inst_.operand(0));
    case Op::Read:
      return read();
    case Op::Write:
    case Op::Update:
      return is(RawAccess(inst_).predicate(), 0) ? zero() : nullptr;
    default:
      return nullptr;
    }
  }

private:
  Expr x() { return {builder_, inst_.operand(0)}; }
  Expr y() { return {builder_, inst_.operand(1)}; }
  Value *zero() { return module_.zero(inst_.type()); }
  bool is(Value *value, int64_t number) {
    return isa<Constant>(value) && value->type()->isScalarOrVector() &&
           value == module_.integer(value->type(), number);
  }

  Value *binary() {
    Value *a = x(), *b = y();
    if (a == b && (inst_.is(Op::Min) || inst_.is(Op::Max) || inst_.is(Op::And) || inst_.is(Op::Or)))
      return a;
    if ((inst_.is(Op::Mul) || inst_.is(Op::Div)) && is(b, 1))
      return a;
    if (inst_.type()->isFloating())
      return floating();
    if (is(b, 0) && (inst_.is(Op::Mul) || inst_.is(Op::And)))
      return b;
    if (is(b, 0) && llvm::is_contained(
                        std::array{Op::Add, Op::Sub, Op::Or, Op::Xor, Op::Shl, Op::Shr}, inst_.op))
      return a;
    if ((a == b && (inst_.is(Op::Sub) || inst_.is(Op::Xor))) || (inst_.is(Op::Rem) && is(b, 1)))
      return zero();
    if ((inst_.is(Op::And) || inst_.is(Op::Or)) && is(b, -1))
      return inst_.is(Op::And) ? a : b;
    if (Value *sum = inst_.is(Op::Add) ? accumulatedDot() : nullptr)
      return sum;
    if (Inst *inner = match(a, inst_.op);
        inner && isCommutative(inst_.op) && isa<Constant>(b) && isa<Constant>(inner->operand(1)))
      return x().with(inner->operand(0)).apply(inst_.op, y().apply(inst_.op, inner->operand(1)));
    return inst_.type()->isScalar() && inst_.type()->isInteger() ? moveOffsetsOut() : nullptr;
  }

  // A dot product adds its third operand at no cost.
  Value *accumulatedDot() {
    for (unsigned side : {1, 0})
      if (auto *dot = dyn_cast<Inst>(inst_.operand(side));
          dot && kDotOps.has(dot->op) && is(dot->operand(2), 0))
        return builder_.apply(dot->op, {dot->operand(0), dot->operand(1), inst_.operand(1 - side)});
    return nullptr;
  }

  Value *floating() {
    if (module_.shader.precise || isPinned(inst_) || !is(y(), 0))
      return nullptr;
    if (inst_.is(Op::Add) || inst_.is(Op::Sub))
      return x();
    return inst_.is(Op::Mul) && isFinite(x()) ? zero() : nullptr;
  }

  Value *moveOffsetsOut() {
    auto [a, m] = splitOffset(x());
    auto [b, n] = splitOffset(y());
    auto plus = [&](Value *base, uint64_t offset) -> Value * { return x().with(base) + offset; };
    if (inst_.is(Op::Add) && b && (m || n))
      return plus(x().with(a) + b, uint64_t(m) + n);
    if (inst_.is(Op::Sub) && !a && n)
      return x().with(uint64_t(m) - n) - b;
    if (inst_.is(Op::Sub) && a && (m || n))
      return plus(b ? builder_.apply(Op::Sub, {a, b}) : a, uint64_t(m) - n);
    if ((inst_.is(Op::Mul) || inst_.is(Op::Shl)) && !b && m)
      return x().with(a).apply(inst_.op, y()) + x().with(m).apply(inst_.op, y());
    return nullptr;
  }

  Value *comparison() {
    if (x().type()->isFloating())
      return nullptr;
    if (inst_.operand(0) == inst_.operand(1))
      return module_.integer(inst_.type(), inst_.is(Op::Eq) || inst_.is(Op::Le));
    if (x().type()->isBool() && (inst_.is(Op::Eq) || inst_.is(Op::Ne)) &&
        (is(y(), 0) || is(y(), 1)))
      return is(y(), 1) == inst_.is(Op::Eq) ? x() : !x();
    return nullptr;
  }

  Value *conversion() {
    if (inst_.type() == x().type())
      return x();
    auto *inner = dyn_cast<Inst>(inst_.operand(0));
    if (!isSignCast(inst_) || inst_.type()->count() != x().type()->count())
      return undoes(inner) ? inner->operand(0) : nullptr;
    Scalar to = inst_.type()->scalar();
    if (inner && isSignCast(*inner))
      return builder_.convert(inner->operand(0), to);
    if (auto [base, offset] = splitOffset(x()); offset)
      return x().with(base).to(to) + offset;
    return inst_.is(Op::Bitcast) ? builder_.convert(x(), to) : nullptr;
  }

  bool undoes(Inst *inner) {
    if (!inner || inner->op != inst_.op || inner->operand(0)->type() != inst_.type())
      return false;
    Scalar outer = inst_.type()->scalar(), middle = inner->type()->scalar();
    return inst_.is(Op::Bitcast) || (outer == Scalar::Half && middle == Scalar::Float) ||
           (outer == Scalar::Float && middle == Scalar::Half && fitsHalf(inner->operand(0)));
  }

  Value *selection() {
    Value *condition = x(), *onTrue = y(), *onFalse = inst_.operand(2);
    if (onTrue == onFalse || is(condition, 1))
      return onTrue;
    if (is(condition, 0))
      return onFalse;
    if (Inst *negation = match(condition, Op::Not))
      return builder_.select(negation->operand(0), onFalse, onTrue);
    if (inst_.type() != condition->type())
      return nullptr;
    if (is(onTrue, 1) || onTrue == condition)
      return x() | onFalse;
    if (is(onFalse, 0) || onFalse == condition)
      return x() & onTrue;
    if (is(onTrue, 0))
      return (!x()) & onFalse;
    if (is(onFalse, 1))
      return (!x()) | onTrue;
    return nullptr;
  }

  // If a `construct` only puts the elements of one value back in order, returns that value.
  Value *reassembly() {
    Inst *first = match(x(), Op::Extract);
    if (!first || first->operand(0)->type() != inst_.type())
      return nullptr;
    for (unsigned i = 0; i < inst_.operandCount(); ++i) {
      Inst *part = match(inst_.operand(i), Op::Extract);
      if (!part || part->attr != i || part->operand(0) != first->operand(0))
        return nullptr;
    }
    return first->operand(0);
  }

  Constant *tableEntry(Value *pointer) {
    if (auto *global = dyn_cast<Global>(pointer))
      return global->space == Space::Constant ? global->initializer : nullptr;
    Inst *access = match(pointer, Op::Access);
    Constant *whole = access ? tableEntry(access->operand(0)) : nullptr;
    std::optional<int64_t> index = whole ? constantInt(access->operand(1)) : std::nullopt;
    return index && uint64_t(*index) < whole->type()->count() ? module_.element(whole, *index)
                                                              : nullptr;
  }

  Value *read() {
    if (is(RawAccess(inst_).predicate(), 0))
      return zero();
    Constant *table = tableEntry(x());
    std::optional<int64_t> index = constantInt(RawAccess(inst_).index());
    if (!table || !index || !is(y(), 0) || !is(RawAccess(inst_).predicate(), 1) ||
        !inst_.type()->isScalar() || !table->type()->is(Type::Array) ||
        table->type()->element() != module_.types.u32())
      return nullptr;
    unsigned words = bytesOf(inst_.type()->scalar()) / 4;
    if (words == 0 || (*index + 1) * words > table->type()->count())
      return nullptr;
    uint64_t bits = 0;
    for (unsigned i = 0; i < words; ++i)
      bits |= module_.element(table, *index * words + i)->bits() << 32 * i;
    return module_.scalarBits(inst_.type(), bits);
  }

  Module &module_;
  Inst &inst_;
  Builder builder_;
};

} // namespace

Value *fold(Module &module, Inst &inst) { return Folder(module, inst).run(); }

} // namespace glslcl::ir
