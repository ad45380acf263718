// The attribute of float arithmetic whose result must keep every bit. opencl/tune/pin.h says why.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::ir {

enum MathFlag : uint8_t {
  IsPinned = 1,           // no pass may fuse or rewrite it, and an `fma` rounds once
  IsCorrectlyRounded = 2, // a pinned `div` or `sqrt` that the device may not approximate
};

// Their results depend on the device.
constexpr OpSet kApproximateOps = {Op::Div,   Op::Sqrt,  Op::Rsqrt, Op::Exp,  Op::Log,  Op::Exp2,
                                   Op::Log2,  Op::Pow,   Op::Sin,   Op::Cos,  Op::Tan,  Op::Asin,
                                   Op::Acos,  Op::Atan,  Op::Atan2, Op::Sinh, Op::Cosh, Op::Tanh,
                                   Op::Asinh, Op::Acosh, Op::Atanh};

// Other float operations are exact, and need no pin.
constexpr bool mayRound(Op op) {
  return OpSet{Op::Add, Op::Sub, Op::Mul, Op::Fma}.has(op) || kApproximateOps.has(op);
}

inline bool isPinned(const Inst &inst) { return mayRound(inst.op) && (inst.attr & IsPinned); }

// Does nothing to an instruction that needs no pin. Doubles always divide correctly.
inline void pin(Inst &inst, bool roundsCorrectly) {
  if (!mayRound(inst.op) || !inst.type()->isFloating() || isPinned(inst))
    return;
  inst.attr = IsPinned;
  if ((inst.is(Op::Div) || inst.is(Op::Sqrt)) &&
      (roundsCorrectly || inst.type()->scalar() == Scalar::Double))
    inst.attr |= IsCorrectlyRounded;
}

// Whether the host may not compute it, because it would not get the device's bits.
constexpr bool isLeftToDevice(Op op, uint64_t attr) {
  return attr == IsPinned && kApproximateOps.has(op);
}

} // namespace glslcl::ir
