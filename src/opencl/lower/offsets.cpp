#include "opencl/lower/offsets.h"

#include "glsl/ir/expr.h"
#include "glsl/ir/passes/analysis.h"

namespace glslcl::opencl {
namespace {

bool isWideUint(const ir::Value *value) {
  return value->type()->isScalarOrVector() && value->type()->scalar() == ir::Scalar::U64;
}

bool needsHighWord(ir::Inst &inst) {
  using enum ir::Op;
  if (isWideUint(&inst)) {
    if (!inst.type()->isScalar())
      return true;
    if (inst.is(Shl))
      return uint64_t(ir::constantInt(inst.operand(1)).value_or(-1)) > 32;
    return inst.is(Convert) ? inst.operand(0)->type()->isFloating()
                            : !ir::OpSet{Add, Sub, Mul, And, Or, Select, Call}.has(inst.op);
  }
  if (ir::OpSet{Call, Return, Yield, Loop}.has(inst.op) ||
      (inst.is(Convert) && inst.type()->isInteger() && ir::bytesOf(inst.type()->scalar()) <= 4))
    return false;
  const unsigned afterRow = ir::isRawAccess(inst) ? ir::RawAccess::kIndex : 0;
  return llvm::any_of(inst.operands().drop_front(afterRow), isWideUint);
}

} // namespace

bool narrowOffsets(ir::Module &module, llvm::ArrayRef<ir::Function *> functions) {
  for (ir::Function *function : functions)
    if (ir::contains(*function->body, needsHighWord))
      return false;
  // OpenCL takes a count modulo the width of the value.
  for (ir::Function *function : functions)
    ir::walk(*function->body, {ir::Op::Shl}, [&](ir::Inst &shift) {
      if (!isWideUint(&shift) || ir::constantInt(shift.operand(1)) != 32)
        return;
      ir::Builder builder(module, shift);
      shift.setOperand(0, ir::Expr(builder, shift.operand(0)) << 16);
      shift.setOperand(1, module.integer(shift.type(), 16));
    });
  return true;
}

} // namespace glslcl::opencl
