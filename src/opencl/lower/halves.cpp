// Leaves to 16-bit floats only what a device may have instructions for.
#include "opencl/lower/code.h"
#include "opencl/lower/lower.h"

namespace glslcl::opencl {
namespace {

bool isHalf(const Value *value) {
  return value->type()->isScalarOrVector() && value->type()->scalar() == Scalar::Half;
}

// The other side of a bitcast becomes a uint16_t for each half.
Value *castThroughBits(Code &code, ir::Inst &inst) {
  Value *from = inst.operand(0), *half = isHalf(from) ? from : &inst;
  const Type *bits = code.types().withScalar(half->type(), Scalar::U16);
  if (from->type() == bits || inst.type() == bits)
    return nullptr;
  return code.emit(Op::Bitcast, inst.type(), {code.emit(Op::Bitcast, bits, {from})});
}

// A float holds each half exactly, so one rounding at the end is as good as the half's own.
Value *computeAsFloats(Code &code, ir::Inst &inst) {
  Values operands;
  for (Value *operand : inst.operands())
    operands.push_back(code.convert(operand, Scalar::Float));
  if (inst.is(Op::Convert))
    return code.convert(operands[0], inst.type()->scalar());
  return code.convert(code.apply(inst.op, operands), inst.type()->scalar());
}

bool staysHalf(const ir::Inst &inst) {
  if (inst.is(Op::Convert))
    return inst.type()->scalar() == Scalar::Float ||
           inst.operand(0)->type()->scalar() == Scalar::Float;
  return ir::OpSet{Op::Add, Op::Sub, Op::Mul, Op::Fma}.has(inst.op);
}

} // namespace

void lowerHalves(ir::Module &module) {
  if (!module.types.mayUse(Scalar::Half))
    return;
  ir::walk(module, [&](ir::Inst &inst) {
    if ((!ir::isElementwise(inst.op) && !inst.is(Op::Bitcast)) ||
        (!isHalf(&inst) && !isHalf(inst.operand(0))) || staysHalf(inst))
      return;
    Code code(module, inst);
    if (Value *lowered =
            inst.is(Op::Bitcast) ? castThroughBits(code, inst) : computeAsFloats(code, inst))
      inst.replaceAndRemove(lowered);
  });
}

} // namespace glslcl::opencl
