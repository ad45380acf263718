#include "opencl/tune/half_vectors.h"

#include "glsl/ir/builder.h"

namespace glslcl::opencl {

using namespace ir;

namespace {

class HalfPacker {
public:
  explicit HalfPacker(Module &module) : module_(module) {}

  // Splitting a vector, or running lanes, leaves the like operations next to each other, with only
  // their operands' reads between them.
  bool pack(Block &block) {
    for (Inst &inst : block) {
      const bool joins = isPackable(inst);
      const bool needsRun = llvm::any_of(
          inst.operands(), [&](Value *operand) { return llvm::is_contained(run_, operand); });
      if (needsRun || (joins ? !fitsRun(inst) : !kOperandReads.has(inst.op)))
        finishRun();
      if (joins)
        run_.push_back(&inst);
      for (Block *inner : inst.blocks())
        pack(*inner);
    }
    finishRun();
    return changed_;
  }

private:
  static constexpr OpSet kOperandReads = {Op::Extract, Op::Bitcast, Op::Read};

  static bool isPackable(const Inst &inst) {
    return OpSet{Op::Add, Op::Sub, Op::Mul, Op::Fma, Op::Convert}.has(inst.op) &&
           inst.type()->isScalar() &&
           (inst.type()->scalar() == Scalar::Half ||
            inst.operand(0)->type()->scalar() == Scalar::Half);
  }

  bool fitsRun(const Inst &inst) const {
    return !run_.empty() && run_.size() < 4 && inst.is(run_[0]->op) &&
           inst.type() == run_[0]->type();
  }

  Value *operandsAsVector(Builder &builder, unsigned index) const {
    Values parts;
    llvm::SmallVector<unsigned, 4> components;
    Inst *first = match(run_[0]->operand(index), Op::Extract);
    for (Inst *member : run_)
      if (Inst *part = match(parts.emplace_back(member->operand(index)), Op::Extract);
          first && part && part->operand(0) == first->operand(0))
        components.push_back(part->attr);
    if (components.size() == parts.size() && first->operand(0)->type()->isVector())
      return builder.swizzle(first->operand(0), components);
    return builder.vector(parts);
  }

  void finishRun() {
    if (run_.size() > 1) {
      Inst &last = *run_.back();
      Builder builder(module_, last);
      Values operands;
      for (unsigned i = 0; i < last.operandCount(); ++i)
        operands.push_back(operandsAsVector(builder, i));
      const Type *type = module_.types.vector(last.type()->scalar(), run_.size());
      const Values results = builder.elements(builder.insert(last.op, type, operands, last.attr));
      for (auto [member, result] : llvm::zip(run_, results))
        member->replaceAndRemove(result);
      changed_ = true;
    }
    run_.clear();
  }

  Module &module_;
  llvm::SmallVector<Inst *, 4> run_;
  bool changed_ = false;
};

} // namespace

bool packHalves(Module &module, Function &function) {
  return module.types.mayUse(Scalar::Half) && HalfPacker(module).pack(*function.body);
}

} // namespace glslcl::opencl
