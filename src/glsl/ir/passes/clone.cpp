#include "glsl/ir/passes/clone.h"

#include <llvm/Support/SaveAndRestore.h>

namespace glslcl::ir {

bool Cloner::isMapped(const Value *value) const {
  return value->scratch < copies_.size() && copies_[value->scratch].first == value;
}

void Cloner::map(Value *from, Value *to) {
  if (!isMapped(from)) {
    from->scratch = copies_.size();
    copies_.emplace_back();
  }
  copies_[from->scratch] = {from, to};
}

Value *Cloner::operator[](Value *value) const {
  return isMapped(value) ? copies_[value->scratch].second : value;
}

Values Cloner::mapped(llvm::ArrayRef<Value *> values) const {
  Values result;
  for (Value *value : values)
    result.push_back((*this)[value]);
  return result;
}

Values Cloner::copy(Block &block) {
  for (Inst &inst : block) {
    if (inst.is(Op::Yield) || (inst.is(Op::Return) && !block.owner()))
      return mapped(inst.operands());
    copy(inst);
  }
  return {};
}

void Cloner::copy(Inst &inst) {
  // A built-in's code has no position of its own, and takes that of the call.
  const llvm::SaveAndRestore<uint32_t> position(builder_.position,
                                                inst.position ? inst.position : builder_.position);
  Values operands = mapped(inst.operands());
  if (inst.nest)
    return copyNest(inst, operands);
  Value *result = intercept ? intercept(inst, operands) : nullptr;
  if (!result) {
    result = builder_.emit(inst.op, inst.type(), operands, inst.attr);
    if (isa<Inst>(result))
      result->name = inst.name;
  }
  map(&inst, result);
}

void Cloner::copyNest(Inst &inst, llvm::ArrayRef<Value *> operands) {
  Module &module = builder_.module;
  Inst *twin = builder_.insert(inst.op, inst.type(), operands, inst.attr);
  auto copyParams = [&](llvm::ArrayRef<Param *> from, llvm::SmallVectorImpl<Param *> &to) {
    for (Param *param : from) {
      map(param, to.emplace_back(module.newParam(param->type(), twin)));
      to.back()->name = param->name;
    }
  };
  copyParams(inst.nest->params, twin->nest->params);
  copyParams(inst.nest->results, twin->nest->results);
  for (unsigned i = 0; i < inst.blocks().size(); ++i) {
    Block &block = i < twin->blocks().size() ? twin->block(i) : *module.newBlock(twin);
    block.labels = inst.block(i).labels;
    block.isDefault = inst.block(i).isDefault;
    builder_.within(block, [&] { builder_.jump(Op::Yield, copy(inst.block(i))); });
  }
}

void compact(Module &module, Function &function) {
  Block &sparse = *std::exchange(function.body, module.newBlock());
  Builder builder(module, *function.body);
  if (Values result = Cloner(builder).copy(sparse); !result.empty())
    builder.jump(Op::Return, result);
}

} // namespace glslcl::ir
