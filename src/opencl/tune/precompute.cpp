#include "opencl/tune/precompute.h"

#include "glsl/ir/expr.h"
#include "glsl/ir/passes/analysis.h"
#include "opencl/lower/signature.h"
#include "opencl/tune/sensitivity.h"

#include <llvm/ADT/SetVector.h>

namespace glslcl::opencl {

using namespace ir;

namespace {

// Each launch waits while the host works through these.
constexpr size_t kMostUniformValues = 4096;

bool fitsStep(const Value *value) {
  return value->type()->isScalar() && bytesOf(value->type()->scalar()) == 4;
}

// Integer arithmetic stays in the kernel, where later passes can follow sizes and indices.
bool isWorthAWord(const Inst &inst) {
  if (OpSet{Op::Read, Op::Neg, Op::Abs, Op::Bitcast}.has(inst.op)) // these cost a GPU nothing
    return false;
  return inst.type()->isFloating() || inst.operand(0)->type()->isFloating();
}

class Precomputer {
public:
  Precomputer(const Lowering &lowering, size_t mostWords)
      : module_(lowering.module), parameters_(lowering.memories.parameters),
        firstWord_(lowering.interface.parameters.size() / 4), mostWords_(mostWords),
        sensitivity_(*module_.entry()->body) {}

  Precomputation run() && {
    Block &body = *module_.entry()->body;
    findUniform(body);
    if (llvm::none_of(uniform_, [](Inst *inst) { return isWorthAWord(*inst); }))
      return {};
    walk(body, [&](Inst &inst) {
      if (!isUniform(&inst))
        inKernel_.insert(inst.operands().begin(), inst.operands().end());
    });
    choose();
    for (Inst *inst : uniform_)
      if (onHost_.contains(inst))
        stepOf(inst);
    for (Inst *inst : uniform_)
      if (chosen_.contains(inst))
        replaceByRead(*inst);
    return std::move(result_);
  }

private:
  using Step = Precomputation::Step;

  bool isUniform(Value *value) const {
    auto *inst = dyn_cast<Inst>(value);
    return inst ? uniform_.contains(inst) : isa<Constant>(value) && fitsStep(value);
  }
  bool hasUniformOperands(const Inst &inst) const {
    return llvm::all_of(inst.operands(), [&](Value *operand) { return isUniform(operand); });
  }

  // A hash such as `fract(sin(x) * 43758.5)` shows the difference between the host's function and
  // the device's. A camera that follows hashed ground would no longer meet that ground.
  bool staysOnDevice(const Inst &inst) const {
    return isPinned(inst) ? isLeftToDevice(inst.op, inst.attr)
                          : kApproximateOps.has(inst.op) && sensitivity_.isHashed(&inst);
  }

  void note(Inst &inst) {
    if (!fitsStep(&inst) || staysOnDevice(inst) || uniform_.size() >= kMostUniformValues)
      return;
    const bool isInput = readsFixedWord(inst) && RawAccess(inst).memory() == parameters_ &&
                         constantInt(RawAccess(inst).predicate()) == 1;
    const bool isOperation = isElementwise(inst.op) || inst.is(Op::Select) || inst.is(Op::Bitcast);
    if (isInput || (isOperation && hasUniformOperands(inst)))
      uniform_.insert(&inst);
  }

  // Returns whether everything in the block is uniform.
  bool findUniform(Block &block) {
    bool isAllUniform = true;
    for (Inst &inst : llvm::make_early_inc_range(block)) {
      bool hasUniformArms = true;
      for (Block *inner : inst.blocks())
        hasUniformArms &= findUniform(*inner);
      if (inst.is(Op::If) && hasUniformArms && hasUniformOperands(inst)) {
        flatten(inst);
        continue;
      }
      note(inst);
      isAllUniform &= inst.is(Op::Yield) ? hasUniformOperands(inst) : isUniform(&inst);
    }
    return isAllUniform;
  }

  // Steps do not branch. Every operation is total, so the host can compute both arms.
  void flatten(Inst &branch) {
    for (Block *arm : branch.blocks())
      branch.parent()->splice(branch.getIterator(), *arm, arm->begin(), arm->beforeYield());
    Builder builder(module_, branch);
    for (auto [result, a, b] : llvm::zip(branch.nest->results, branch.block(kThen).yields(),
                                         branch.block(kElse).yields())) {
      Inst *choice = builder.insert(Op::Select, result->type(), {branch.operand(0), a, b});
      uniform_.insert(choice);
      result->replaceWith(choice);
    }
    branch.remove();
  }

  // Backwards, so that only the last value of each uniform calculation takes a word.
  void choose() {
    for (Inst *inst : llvm::reverse(uniform_)) {
      if (inKernel_.contains(inst) && isWorthAWord(*inst) && chosen_.size() < mostWords_) {
        chosen_.insert(inst);
        inKernel_.erase(inst);
        onHost_.insert(inst);
      }
      for (llvm::DenseSet<Value *> *needed : {&inKernel_, &onHost_})
        if (needed->contains(inst))
          needed->insert(inst->operands().begin(), inst->operands().end());
    }
  }

  // The operands of an instruction must have their steps already, unless they are constants.
  uint32_t stepOf(Value *value) {
    if (auto known = steps_.find(value); known != steps_.end())
      return known->second;
    Step step{Step::Literal, value->type()->scalar()};
    if (auto *constant = dyn_cast<Constant>(value)) {
      step.operands[0] = constant->bits();
    } else if (Inst *read = match(value, Op::Read)) {
      step.kind = Step::Input;
      step.operands[0] = 4 * cast<Constant>(RawAccess(*read).index())->bits();
    } else {
      step.kind = Step::Operation;
      step.op = cast<Inst>(value)->op;
      llvm::transform(cast<Inst>(value)->operands(), step.operands.begin(),
                      [&](Value *operand) { return stepOf(operand); });
    }
    result_.steps.push_back(step);
    return steps_[value] = result_.steps.size() - 1;
  }

  void replaceByRead(Inst &inst) {
    Builder builder(module_, inst);
    const bool isBool = inst.type()->isBool();
    Expr word(builder,
              builder.read(isBool ? module_.types.u32() : inst.type(), parameters_, module_.u32(0),
                           module_.u32(firstWord_ + result_.results.size()),
                           module_.boolean(true)));
    result_.results.push_back(stepOf(&inst));
    inst.replaceAndRemove(isBool ? notEqual(word, 0) : word);
  }

  Module &module_;
  Global *parameters_;
  const size_t firstWord_, mostWords_;
  const Sensitivity sensitivity_;
  llvm::SetVector<Inst *> uniform_;           // each comes after its operands
  llvm::DenseSet<Value *> inKernel_, onHost_; // where a value is needed
  llvm::DenseSet<Inst *> chosen_;
  llvm::DenseMap<Value *, uint32_t> steps_;
  Precomputation result_;
};

} // namespace

Precomputation precompute(const Lowering &lowering, size_t mostWords) {
  return Precomputer(lowering, mostWords).run();
}

} // namespace glslcl::opencl
