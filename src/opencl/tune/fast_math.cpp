#include "opencl/tune/fast_math.h"

#include "glsl/ir/passes/analysis.h"
#include "opencl/tune/polynomials.h"
#include "opencl/tune/powers.h"

#include <cmath>
#include <numbers>

namespace glslcl::opencl {

using namespace ir;
using std::numbers::ln2;
using std::numbers::log2e;

namespace {

constexpr unsigned kMostWeights = 2; // one for each axis
// Scaling the terms of a difference separately loses as many bits as they are large.
constexpr double kLargestScaledTerm = 32;
constexpr unsigned kMustBeExact =
    Sensitivity::Rounded | Sensitivity::Compared | Sensitivity::AtEdge;

bool isSingle(const Value *value) {
  return value->type()->isScalar() && value->type()->scalar() == Scalar::Float;
}

bool isPowerOfTwo(float x) { return std::isnormal(x) && std::fabs(x) == std::exp2(std::logb(x)); }

bool isSmallConstant(const Value *value) {
  const auto *constant = dyn_cast<Constant>(value);
  return constant && std::fabs(constant->asDouble()) <= kLargestScaledTerm;
}

class MathRelaxer {
public:
  MathRelaxer(Module &module, Block &body, Target target, Selection selection)
      : module_(module), builder_(module, body), target_(target), selection_(selection),
        uses_(countUses(body)), sensitivity_(body), uniform_(findUniformValues(body)) {
    if (target == Target::Gpu)
      rough_ = findInexact(body);
  }

  void rewrite(Inst &inst) {
    // A pinned lookup's code has these two, for sRGB and for the level of detail.
    const bool isLate =
        !selection_.toPin && isPinned(inst) && (inst.is(Op::Pow) || inst.is(Op::Log2));
    if (!isSingle(&inst) || !isElementwise(inst.op) || !(selection_.has(inst) || isLate))
      return;
    builder_.moveBefore(inst);
    const Block::iterator last = inst.getIterator();
    const Inst *before = last == inst.parent()->begin() ? nullptr : &*std::prev(last);
    if (Value *better = relaxed(inst); better && better != &inst) {
      for (auto at = last; isLate && at != inst.parent()->begin() && &*--at != before;)
        pin(*at, true);
      unsigned count = uses_.lookup(&inst);
      uses_[better] += count;
      if (isUniform(&inst))
        uniform_.insert(better);
      inst.replaceAndRemove(better);
    }
  }

private:
  bool isUniform(Value *value) const { return isa<Constant>(value) || uniform_.contains(value); }

  // Polynomials give the same bits on the host, so a GPU gets them for pinned arithmetic on
  // uniforms, which can then be folded or precomputed. A hash must agree with those of other
  // values.
  bool takesPolynomial(Inst &inst) {
    constexpr unsigned kMostForTheHost = 64;
    return target_ == Target::Cpu ||
           (selection_.toPin && kApproximateOps.has(inst.op) && !inst.is(Op::Div) &&
            !inst.is(Op::Sqrt) && isUniform(&inst) && !sensitivity_.isHashed(&inst) &&
            polynomials_++ < kMostForTheHost);
  }

  Value *relaxed(Inst &inst) {
    const Exponentials math{takesPolynomial(inst)};
    Expr x(builder_, inst.operands().front()), y = x.with(inst.operands().back());
    switch (inst.op) {
    case Op::Exp:
      return math.exp2(scaled(x, x.with(log2e)));
    case Op::Exp2:
      return math.asPolynomials ? math.exp2(x) : x.with(&inst);
    case Op::Log:
      return math.log2(x) * ln2;
    case Op::Log2:
      return math.asPolynomials ? math.log2(x) : x.with(&inst);
    case Op::Pow:
      return math.pow(x, y, sensitivity_.has(&inst, Sensitivity::Rounded));
    case Op::Sin:
    case Op::Cos:
      return math.asPolynomials ? polynomialWave(x, inst.is(Op::Cos)) : wave(inst, x);
    case Op::Tan:
      return math.asPolynomials ? polynomialTangent(x) : x.with(&inst);
    case Op::Atan:
      return polynomialArctangent(x, x.with(1.0));
    case Op::Atan2:
      return polynomialArctangent(x, y);
    case Op::Rsqrt:
      return math.asPolynomials ? 1 / x.apply(Op::Sqrt) : x.with(&inst);
    case Op::Div:
      return quotient(inst, x, y);
    case Op::Mul:
      return mayGatherFactors(inst) ? scaled(x, y) : x.with(&inst);
    case Op::Add:
    case Op::Sub:
      return factored(inst.op, x, y);
    default:
      return math.asPolynomials && kApproximateOps.has(inst.op) && !inst.is(Op::Sqrt)
                 ? polynomialRelative(inst.op, x)
                 : x.with(&inst);
    }
  }

  // A GPU's instruction is as wrong as a change in the angle's last bit, which is a whole turn
  // above 5e7. That ruins a hash, and a uniform angle, such as a time, costs little to mend.
  Value *wave(Inst &inst, Expr x) {
    if (sensitivity_.has(&inst, Sensitivity::Rounded) || isUniform(x))
      return withoutTurns(x).apply(inst.op);
    return nullptr;
  }

  // `x * a * b` rounds differently from `x * (a * b)`, unless one factor is a power of two. Where
  // the two cancel, as in `int(texel * 255.0)`, x itself is what the author expects.
  bool mayGatherFactors(Inst &inst) const {
    if (!isa<Constant>(inst.operand(1)) || !scalesAConstant(inst.operand(0)))
      return false;
    auto factorOf = [](Value *product) {
      return float(cast<Constant>(cast<Inst>(product)->operand(1))->asDouble());
    };
    float a = factorOf(inst.operand(0)), b = factorOf(&inst);
    return !sensitivity_.has(&inst, kMustBeExact) || isPowerOfTwo(a) || isPowerOfTwo(b) ||
           a * b == 1;
  }

  // The b of `(a - b) - a`. Drivers divide by -b there, which keeps the sign when b is zero, so
  // `smoothstep(r, r - r * blur, x)` still falls when r is zero.
  static Value *remainingTerm(Value *divisor) {
    Inst *outer = match(divisor, Op::Sub);
    Inst *inner = outer ? match(outer->operand(0), Op::Sub) : nullptr;
    return inner && inner->operand(0) == outer->operand(1) && !isa<Constant>(inner->operand(1))
               ? inner->operand(1)
               : nullptr;
  }

  // `floor(6.0 / 3.0)` should be 2, which an approximate quotient may miss.
  Value *quotient(Inst &inst, Expr x, Expr y) {
    if (Value *term = remainingTerm(y))
      return x / -y.with(term);
    auto *divisor = dyn_cast<Constant>(inst.operand(1));
    bool isExact = divisor && isPowerOfTwo(float(divisor->asDouble()));
    // A GPU's roots and waves are approximate, so an exact quotient of them would compare no
    // better.
    const unsigned uses =
        rough_.contains(&inst) ? kMustBeExact & ~Sensitivity::Compared : kMustBeExact;
    if ((sensitivity_.has(&inst, uses) && !isExact) || inst.operand(0) == module_.f32(1))
      return nullptr;
    Expr reciprocal = 1 / y;
    if (auto *known = dyn_cast<Constant>(static_cast<Value *>(reciprocal));
        known && !std::isnormal(float(known->asDouble())))
      return nullptr;
    if (isUniform(y))
      uniform_.insert(reciprocal);
    return x * reciprocal;
  }

  static bool scalesAConstant(Value *value) {
    Inst *product = match(value, Op::Mul);
    return product && isa<Constant>(product->operand(1));
  }

  // Multiplies by a constant, at no cost to each invocation if a uniform factor can take it.
  Expr scaled(Expr x, Expr factor, unsigned depth = 0) {
    auto *inst = dyn_cast<Inst>(static_cast<Value *>(x));
    if (inst && inst->is(Op::Mul) && isUniform(inst->operand(1))) {
      Expr both = x.with(inst->operand(1)) * factor;
      auto *known = dyn_cast<Constant>(static_cast<Value *>(both));
      if (!known || std::isnormal(float(known->asDouble())))
        return x.with(inst->operand(0)) * both;
    }
    bool isSum = inst && (inst->is(Op::Add) || inst->is(Op::Sub)) && uses_.lookup(inst) == 1;
    if (!isSum || depth > 0 || llvm::none_of(inst->operands(), isSmallConstant))
      return x * factor;
    Expr left = scaled(x.with(inst->operand(0)), factor, depth + 1);
    return left.apply(inst->op, scaled(x.with(inst->operand(1)), factor, depth + 1));
  }

  // The scaled integer that `term` weights, if nothing else needs it. Any other value might
  // overflow without its scale.
  Inst *scalingIn(Value *term, unsigned depth = 0) const {
    Inst *product = match(term, Op::Mul);
    if (!product || uses_.lookup(product) > 1 || depth > kMostWeights)
      return nullptr;
    if (scalesAConstant(product)) {
      Value *base = product->operand(0);
      return convertedInteger(base) || unscaled_.contains(base) ? product : nullptr;
    }
    Inst *left = scalingIn(product->operand(0), depth + 1);
    return left ? left : scalingIn(product->operand(1), depth + 1);
  }

  Expr without(Inst *scaling, Expr term, unsigned depth = 0) const {
    Inst *product = match(term, Op::Mul);
    if (product == scaling)
      return term.with(scaling->operand(0));
    unsigned side = scalingIn(product->operand(0), depth + 1) == scaling ? 0 : 1;
    return without(scaling, term.with(product->operand(side)), depth + 1) *
           product->operand(1 - side);
  }

  // `a * c * s + b * c * t` is `(a * s + b * t) * c`, so interpolated texels are scaled once.
  // Without a weight, the scale costs nothing: it fuses into the sum.
  Value *factored(Op op, Expr x, Expr y) {
    Inst *left = scalingIn(x), *right = scalingIn(y);
    if (!left || !right || left->operand(1) != right->operand(1) || (left == x && right == y))
      return nullptr;
    Expr first = without(left, x);
    Expr sum = first.apply(op, without(right, y));
    unscaled_.insert(sum);
    return sum * left->operand(1);
  }

  Module &module_;
  Builder builder_;
  Target target_;
  Selection selection_;
  UseCounts uses_;
  Sensitivity sensitivity_;
  ValueSet uniform_, unscaled_, rough_;
  unsigned polynomials_ = 0;
};

} // namespace

void relaxMath(Module &module, Function &function, Target target) {
  relaxSelectedMath(module, function, target, {});
}

void relaxSelectedMath(Module &module, Function &function, Target target, Selection selection) {
  MathRelaxer relaxer(module, *function.body, target, selection);
  walk(*function.body, [&](Inst &inst) { relaxer.rewrite(inst); });
}

bool splitVectorCalls(Module &module) {
  bool changed = false;
  walk(module, kApproximateOps, [&](Inst &inst) {
    const bool isAngle = OpSet{Op::Sin, Op::Cos, Op::Tan}.has(inst.op);
    if (inst.type()->isScalar() || !(isAngle || isLeftToDevice(inst.op, inst.attr)))
      return;
    Builder builder(module, inst);
    Values results;
    for (unsigned index = 0; index < inst.type()->count(); ++index) {
      Values parts;
      for (Value *operand : inst.operands())
        parts.push_back(builder.extract(operand, index));
      results.push_back(builder.emit(inst.op, parts[0]->type(), parts, inst.attr));
    }
    inst.replaceAndRemove(builder.vector(results));
    changed = true;
  });
  return changed;
}

void fuseMultiplyAdds(Module &module, Function &function) {
  fuseSelectedSums(module, function, {});
}

void fuseSelectedSums(Module &module, Function &function, Selection selection) {
  UseCounts uses = countUses(*function.body), sums;
  walk(*function.body, {Op::Add}, [&](Inst &sum) {
    for (Value *term : sum.operands())
      ++sums[term];
  });
  const Sensitivity sensitivity(*function.body);
  walk(*function.body, [&](Inst &inst) {
    if ((!inst.is(Op::Add) && !inst.is(Op::Sub)) || !isSingle(&inst) || !selection.has(inst))
      return;
    for (unsigned side : {1, 0}) {
      Inst *product = match(inst.operand(side), Op::Mul);
      if (!product)
        continue;
      // Noise hashes each lattice point from several cells, which must all round alike, whether or
      // not they happen to share a product. Otherwise seams appear between the cells.
      bool mayBeHashed = sensitivity.has(&inst, Sensitivity::Angle | Sensitivity::Rounded) &&
                         sums.lookup(product) == uses.lookup(product);
      if (!mayBeHashed && (uses.lookup(product) > 1 || product->parent() != inst.parent()))
        continue;
      Builder builder(module, inst);
      Expr factor(builder, product->operand(1)), addend = factor.with(inst.operand(1 - side));
      if (inst.is(Op::Sub))
        (side == 1 ? factor : addend) = -(side == 1 ? factor : addend);
      return inst.replaceAndRemove(builder.apply(Op::Fma, {product->operand(0), factor, addend}));
    }
  });
}

} // namespace glslcl::opencl
