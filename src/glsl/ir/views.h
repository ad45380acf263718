// Names for the operands of instructions. A view checks only the opcode, and costs nothing.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::ir {

// A `read`, `write` or `update`.
class RawAccess {
public:
  explicit RawAccess(const Inst &inst) : inst_(inst) {
    assert(inst.is(Op::Read) || inst.is(Op::Write) || inst.is(Op::Update));
  }

  static constexpr unsigned kMemory = 0, kRow = 1, kIndex = 2, kPredicate = 3, kFirstData = 4;

  Value *memory() const { return inst_.operand(kMemory); }
  Value *row() const { return inst_.operand(kRow); }
  Value *index() const { return inst_.operand(kIndex); }
  Value *predicate() const { return inst_.operand(kPredicate); }
  // What a `write` stores, or what an `update` combines with memory.
  Value *value() const { return inst_.operands().back(); }
  // The same, after the comparand of an `update` that has one.
  llvm::ArrayRef<Value *> data() const { return inst_.operands().drop_front(kFirstData); }
  const Type *accessedType() const { return inst_.is(Op::Write) ? value()->type() : inst_.type(); }

private:
  const Inst &inst_;
};

class Branch {
public:
  explicit Branch(const Inst &inst) : inst_(inst) { assert(inst.is(Op::If)); }

  Value *condition() const { return inst_.operand(0); }

private:
  const Inst &inst_;
};

class Loop {
public:
  explicit Loop(const Inst &inst) : inst_(inst) { assert(inst.is(Op::Loop)); }

  Value *condition() const { return inst_.block(kHeader).yields()[0]; }
  // What the results are, if the loop ends at this test.
  llvm::ArrayRef<Value *> exitValues() const { return inst_.block(kHeader).yields().drop_front(); }

private:
  const Inst &inst_;
};

} // namespace glslcl::ir
