#include "opencl/tune/sums.h"

#include "glsl/ir/passes/analysis.h"

namespace glslcl::opencl {

using namespace ir;

namespace {

// Sums of fewer products gain little, and are often part of a hash that depends on their last bit.
constexpr unsigned kLeastProducts = 3;
constexpr size_t kLongestChain = 16;

class SumChainer {
public:
  SumChainer(Module &module, Block &body, Target target)
      : module_(module), uses_(countUses(body)), takesTurns_(target == Target::Cpu) {}

  bool visit(Inst &inst) {
    if (inst.type() != module_.types.f32())
      return false;
    if (inst.is(Op::Mul) || inst.is(Op::Fma))
      products_[&inst] = 1 + (inst.is(Op::Fma) ? productsIn(inst.operand(2)) : 0);
    if (!inst.is(Op::Add))
      return false;
    products_[&inst] = productsIn(inst.operand(0)) + productsIn(inst.operand(1));
    for (unsigned side : {1, 0}) {
      Value *sum = inst.operand(1 - side);
      llvm::SmallVector<Inst *> chain = chainOf(inst.operand(side), inst);
      if (chain.size() > 1 && productsIn(sum) >= kLeastProducts && extend(inst, sum, chain))
        return true;
    }
    return false;
  }

private:
  unsigned productsIn(Value *value) const { return std::min(products_.lookup(value), 1024U); }

  Inst *onlyFor(Inst &user, Value *value, Op op) const {
    Inst *inst = match(value, op);
    return inst && uses_.lookup(inst) <= 1 && inst->parent() == user.parent() ? inst : nullptr;
  }

  // If `value` is a chain of `fma`s that starts from a `mul`, returns those instructions, last
  // first. Otherwise returns an empty list.
  llvm::SmallVector<Inst *> chainOf(Value *value, Inst &user) const {
    llvm::SmallVector<Inst *> chain;
    while (Inst *link = chain.size() < kLongestChain ? onlyFor(user, value, Op::Fma) : nullptr)
      value = chain.emplace_back(link)->operand(2);
    if (!chain.emplace_back(onlyFor(user, value, Op::Mul)))
      chain.clear();
    return chain;
  }

  bool extend(Inst &inst, Value *sum, llvm::ArrayRef<Inst *> chain) {
    Inst *pair = takesTurns_ ? onlyFor(inst, sum, Op::Add) : nullptr;
    if (takesTurns_ && !pair)
      return false; // keep this addition: its operands start the two chains
    Builder builder(module_, inst);
    Value *result = pair ? pair->operand(0) : sum;
    for (Inst *link : llvm::reverse(chain))
      result = builder.apply(Op::Fma, {link->operand(0), link->operand(1), result});
    if (pair)
      result = builder.apply(Op::Add, {pair->operand(1), result});
    unsigned products = products_.lookup(&inst), uses = uses_.lookup(&inst);
    products_[result] = products;
    uses_[result] = uses;
    inst.replaceAndRemove(result);
    return true;
  }

  Module &module_;
  UseCounts uses_;
  bool takesTurns_;
  llvm::DenseMap<Value *, unsigned> products_; // how many products each value is the sum of
};

class HalfSumWidener {
public:
  static constexpr OpSet kOps = {Op::Add, Op::Sub, Op::Mul, Op::Fma};

  HalfSumWidener(Module &module, Block &body) : builder_(module, body) {}

  bool visit(Inst &inst) {
    constexpr unsigned kLeastHalfProducts = 4;
    if (inst.type()->scalar() != Scalar::Half || isPinned(inst))
      return false;
    unsigned products = inst.is(Op::Mul) || inst.is(Op::Fma);
    for (Value *term : inst.operands().drop_front(size_t{2} * products))
      products += products_.lookup(term);
    products_[&inst] = products = std::min(products, kLeastHalfProducts);
    if (products < kLeastHalfProducts)
      return false;
    builder_.moveBefore(inst);
    Value *sum = asFloat(&inst), *rounded = builder_.convert(sum, Scalar::Half);
    unrounded_[rounded] = sum;
    products_[rounded] = products;
    inst.replaceAndRemove(rounded);
    return true;
  }

private:
  Value *asFloat(Value *term, unsigned depth = 0) {
    constexpr unsigned kDeepestSum = 8;
    if (Value *known = unrounded_.lookup(term))
      return known;
    auto *inst = dyn_cast<Inst>(term);
    if (!inst || !products_.lookup(inst) || depth > kDeepestSum)
      return builder_.convert(term, Scalar::Float);
    const size_t factors = inst->is(Op::Mul) || inst->is(Op::Fma) ? 2 : 0;
    Values operands;
    for (Value *operand : inst->operands())
      operands.push_back(operands.size() < factors ? builder_.convert(operand, Scalar::Float)
                                                   : asFloat(operand, depth + 1));
    return builder_.apply(inst->op, operands);
  }

  Builder builder_;
  llvm::DenseMap<Value *, unsigned> products_;
  llvm::DenseMap<Value *, Value *> unrounded_;
};

} // namespace

bool widenHalfSums(Module &module, Function &function) {
  if (!module.types.mayUse(Scalar::Half))
    return false;
  HalfSumWidener widener(module, *function.body);
  bool changed = false;
  walk(*function.body, HalfSumWidener::kOps, [&](Inst &inst) { changed |= widener.visit(inst); });
  return changed;
}

bool chainSums(Module &module, Function &function, Target target) {
  return chainSelectedSums(module, function, target, {});
}

bool chainSelectedSums(Module &module, Function &function, Target target, Selection selection) {
  if (!function.body->mayHold({Op::Fma}))
    return false;
  SumChainer chainer(module, *function.body, target);
  bool changed = false;
  walk(*function.body, {Op::Mul, Op::Fma, Op::Add},
       [&](Inst &inst) { changed |= selection.has(inst) && chainer.visit(inst); });
  return changed;
}

} // namespace glslcl::opencl
