// Splits operations on vectors and aggregates into operations on scalars. Each result is put
// together again by a `construct`, so its users stay valid, and their `extract`s fold to the
// scalars.
#include "glsl/ir/passes/analysis.h"
#include "glsl/ir/passes/passes.h"

namespace glslcl::ir {
namespace {

Value *perElement(Builder &builder, Inst &inst, const Type *type,
                  llvm::ArrayRef<Value *> operands) {
  if (!type->isComposite())
    return builder.emit(inst.op, type, operands, inst.attr);
  Values results;
  for (unsigned i = 0; i < type->count(); ++i) {
    Values parts;
    for (Value *operand : operands)
      parts.push_back(builder.extract(operand, i));
    results.push_back(perElement(builder, inst, type->element(i), parts));
  }
  return builder.construct(type, results);
}

Value *scalarForm(Builder &builder, Inst &inst) {
  if (inst.is(Op::Extract))
    return builder.extract(inst.operand(0), inst.attr);
  if (inst.is(Op::Any) || inst.is(Op::All)) {
    Value *result = nullptr;
    for (Value *part : builder.elements(inst.operand(0)))
      result = result ? builder.apply(inst.is(Op::Any) ? Op::Or : Op::And, {result, part}) : part;
    return result;
  }
  if (!inst.type()->isComposite())
    return nullptr;
  if (inst.is(Op::Swizzle)) {
    Values parts;
    for (unsigned i = 0; i < inst.type()->count(); ++i)
      parts.push_back(builder.extract(inst.operand(0), inst.attr >> 4 * i & 15));
    return builder.vector(parts);
  }
  bool keepsShape =
      inst.is(Op::Bitcast) && inst.type()->count() == inst.operand(0)->type()->count();
  if (isElementwise(inst.op) || keepsShape || inst.is(Op::Select) || inst.is(Op::Derivative))
    return perElement(builder, inst, inst.type(), inst.operands());
  return nullptr;
}

bool anyComposite(llvm::ArrayRef<Value *> values) {
  return llvm::any_of(values, [](Value *value) { return value->type()->isComposite(); });
}

void splitParams(Builder &builder, Inst &owner, llvm::SmallVectorImpl<Param *> &list) {
  llvm::SmallVector<Param *> whole(list.begin(), list.end());
  list.clear();
  for (Param *param : whole) {
    if (!param->type()->isComposite()) {
      list.push_back(param);
      continue;
    }
    Values leaves;
    appendLeaves(builder, builder.module.zero(param->type()), leaves);
    for (Value *&leaf : leaves)
      leaf = list.emplace_back(builder.module.newParam(leaf->type(), &owner));
    llvm::ArrayRef<Value *> rest = leaves;
    param->replaceWith(takeLeaves(builder, param->type(), rest));
  }
}

} // namespace

void scalarize(Module &module, Function &function) {
  walk(*function.body, [&](Inst &inst) {
    Builder builder(module, inst);
    if ((inst.is(Op::Yield) || inst.is(Op::Loop)) && anyComposite(inst.operands())) {
      Values leaves;
      for (Value *operand : inst.operands())
        appendLeaves(builder, operand, leaves);
      inst.setOperands(module, leaves);
    }
    if (inst.nest) {
      builder.moveTo(*inst.parent(), std::next(inst.getIterator()));
      splitParams(builder, inst, inst.nest->results);
      builder.moveTo(inst.block(0), inst.block(0).begin());
      splitParams(builder, inst, inst.nest->params);
    } else if (Value *result = scalarForm(builder, inst)) {
      inst.replaceAndRemove(result);
    }
  });
}

} // namespace glslcl::ir
