// Rewrites most operations on 16-bit floats (halves) to use 32-bit floats. Only the few that a
// device may have instructions for stay as they are.
#include "opencl/lower/code.h"
#include "opencl/lower/lower.h"

namespace glslcl::opencl {
namespace {

bool isHalf(const Value *value) {
  return value->type()->isScalarOrVector() && value->type()->scalar() == Scalar::Half;
}

// Splits a bitcast to or from halves in two, so that halves are only cast to and from uint16_t.
Value *castThroughBits(Code &code, ir::Inst &inst) {
  Value *from = inst.operand(0), *half = isHalf(from) ? from : &inst;
  const Type *bits = code.types().withScalar(half->type(), Scalar::U16);
  if (from->type() == bits || inst.type() == bits)
    return nullptr;
  return code.emit(Op::Bitcast, inst.type(), {code.emit(Op::Bitcast, bits, {from})});
}

// A float holds every half exactly, so computing in floats and rounding once at the end is as
// accurate as computing in halves.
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
