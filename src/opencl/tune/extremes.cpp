#include "opencl/tune/extremes.h"

#include "glsl/ir/expr.h"
#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/pinned.h"

#include <cmath>

namespace glslcl::opencl {

using namespace ir;

namespace {

// `float(integer) * scale`. A pinned lookup adds `float(integer) * rest`, for the last bit.
struct Decoded {
  Value *integer;
  Constant *scale, *rest = nullptr;

  bool isLike(const Decoded &other) const {
    return integer->type() == other.integer->type() && scale == other.scale && rest == other.rest;
  }
  Expr decode(Expr code) const {
    Expr number = code.to(Scalar::Float);
    if (!rest)
      return number * scale;
    Value *low = code.builder().emit(Op::Mul, number.type(), {number, rest}, IsPinned);
    return code.with(code.builder().emit(Op::Fma, number.type(), {number, scale, low}, IsPinned));
  }
  Expr encode(Expr real) const { return (real / scale + 0.5).to(integer->type()->scalar()); }
};

bool keepsOrder(const Constant *scale) {
  if (!scale->type()->isScalar())
    return !scale->isZero() && llvm::all_of(scale->elements(), keepsOrder);
  return scale->asDouble() > 0 && std::isnormal(float(scale->asDouble()));
}

bool isBelowLastBit(const Constant *rest, const Constant *scale) {
  if (rest->type()->isScalar())
    return std::fabs(rest->asDouble()) <= scale->asDouble() * 0x1p-24;
  return llvm::all_of(llvm::zip(rest->elements(), scale->elements()), [](auto pair) {
    return isBelowLastBit(std::get<0>(pair), std::get<1>(pair));
  });
}

std::optional<Decoded> asDecoded(Value *value) {
  Inst *sum = match(value, Op::Fma), *product = sum ? sum : match(value, Op::Mul);
  Value *integer = product ? convertedInteger(product->operand(0)) : nullptr;
  auto *scale = integer ? dyn_cast<Constant>(product->operand(1)) : nullptr;
  if (!scale || !keepsOrder(scale) || isPinned(*product) != (sum != nullptr))
    return std::nullopt;
  if (!sum)
    return Decoded{integer, scale};
  Inst *low = match(sum->operand(2), Op::Mul);
  auto *rest =
      low && low->operand(0) == sum->operand(0) ? dyn_cast<Constant>(low->operand(1)) : nullptr;
  return rest && isBelowLastBit(rest, scale) ? std::optional(Decoded{integer, scale, rest})
                                             : std::nullopt;
}

class Extremes {
public:
  Extremes(Module &module, Block &body) : builder_(module, body), body_(body) {
    walk(body, {Op::Min, Op::Max}, [&](Inst &inst) { consider(inst); });
  }

  bool savesDecoding() const {
    if (found_.empty())
      return false;
    UseCounts uses = countUses(body_);
    auto isOnlyCompared = [&](const Value *v) { return comparisons_.lookup(v) == uses.lookup(v); };
    auto spared = llvm::count_if(comparisons_, [&](const auto &entry) {
      return !decodings_.count(entry.first) && isOnlyCompared(entry.first);
    });
    return spared > llvm::count_if(found_, std::not_fn(isOnlyCompared));
  }

  // Each result is again of the form `float(integer) * scale`, so the next `min` or `max` in the
  // chain can take its integer.
  void rewrite() {
    for (Inst *inst : found_) {
      builder_.moveBefore(*inst);
      Decoded like = decodings_.lookup(inst);
      auto codeOf = [&](Value *value) {
        std::optional<Decoded> own = asDecoded(value);
        return own ? Expr(builder_, own->integer) : like.encode({builder_, value});
      };
      Expr first = codeOf(inst->operand(0));
      inst->replaceAndRemove(like.decode(first.apply(inst->op, codeOf(inst->operand(1)))));
    }
  }

private:
  std::optional<Decoded> decodingOf(Value *value) const {
    auto found = decodings_.find(value);
    return found == decodings_.end() ? asDecoded(value) : found->second;
  }

  // A chain of `min` or `max` may start with a constant. A constant at its end is a clamp, which is
  // left in floats because it costs a GPU nothing there.
  bool startsChain(Inst &inst, const Decoded &like) {
    Expr bound(builder_, inst.operand(1));
    return isa<Constant>(inst.operand(1)) && !decodings_.count(inst.operand(0)) &&
           like.decode(like.encode(bound)) == inst.operand(1);
  }

  void consider(Inst &inst) {
    if (inst.type()->scalar() != Scalar::Float)
      return;
    std::optional<Decoded> left = decodingOf(inst.operand(0)), right = decodingOf(inst.operand(1));
    if (!left || !(right ? left->isLike(*right) : startsChain(inst, *left)))
      return;
    found_.push_back(&inst);
    decodings_[&inst] = *left;
    for (Value *operand : inst.operands())
      if (!isa<Constant>(operand))
        ++comparisons_[operand];
  }

  Builder builder_;
  Block &body_;
  std::vector<Inst *> found_;
  llvm::DenseMap<const Value *, Decoded> decodings_; // how each result in `found_` is decoded
  UseCounts comparisons_;                            // uses by `found_`
};

} // namespace

bool compareBeforeDecoding(Module &module, Function &function) {
  Extremes extremes(module, *function.body);
  if (!extremes.savesDecoding())
    return false;
  extremes.rewrite();
  return true;
}

} // namespace glslcl::opencl
