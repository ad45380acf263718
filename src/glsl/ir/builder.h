// Makes instructions at a position, working out their types. Pure operations on constants become
// constants, so sema's constant expressions need no second evaluator.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::ir {

class Builder {
public:
  Builder(Module &module, Block &block) : module(module) { moveToEnd(block); }
  Builder(Module &module, Inst &before) : module(module) { moveBefore(before); }

  void moveTo(Block &block, Block::iterator before);
  void moveToEnd(Block &block) { moveTo(block, block.end()); }
  void moveBefore(Inst &inst) {
    moveTo(*inst.parent(), inst.getIterator());
    position = inst.position;
  }
  Block &block() const { return *block_; }
  Types &types() const { return module.types; }
  // Runs `fill` at the end of `block`, before any `yield`, then comes back.
  void within(Block &block, llvm::function_ref<void()> fill);

  // Each makes any instruction. emit folds it if possible, and insert adds it exactly as asked.
  Value *emit(Op op, const Type *type, llvm::ArrayRef<Value *> operands, uint64_t attr = 0);
  Inst *insert(Op op, const Type *type, llvm::ArrayRef<Value *> operands, uint64_t attr = 0);

  // An arithmetic operation or comparison. Scalars among vectors are splatted, and a shift count
  // takes the left operand's type.
  Value *apply(Op op, llvm::ArrayRef<Value *> operands);
  // The next three keep the number of components. `convert` also takes a matrix.
  Value *convert(Value *value, Scalar to) { return conversion(Op::Convert, value, to); }
  Value *bitcast(Value *value, Scalar to) { return conversion(Op::Bitcast, value, to); }
  Value *conversion(Op op, Value *value, Scalar to);
  Value *select(Value *condition, Value *onTrue, Value *onFalse);
  Value *any(Value *mask); // both also take a scalar
  Value *all(Value *mask);

  Value *construct(const Type *type, llvm::ArrayRef<Value *> elements);
  Value *vector(llvm::ArrayRef<Value *> scalars); // one scalar stays itself
  Value *splat(Value *scalar, unsigned count);
  Value *extract(Value *composite, unsigned index); // a scalar is its own element 0
  Values elements(Value *composite);
  Value *swizzle(Value *value, llvm::ArrayRef<unsigned> components); // from or to a scalar too

  Inst *var(const Type *type, llvm::StringRef name = {});
  Value *access(Value *pointer, Value *index);
  Value *access(Value *pointer, unsigned index) { return access(pointer, module.u32(index)); }
  Value *load(Value *pointer);
  void store(Value *pointer, Value *value);
  Value *call(Function *callee, llvm::ArrayRef<Value *> arguments);
  void jump(Op op,
            llvm::ArrayRef<Value *> operands = {}); // yield, break, continue, return, discard

  // Raw memory; ops.def has the rules.
  Value *read(const Type *type, Value *memory, Value *row, Value *index, Value *predicate,
              uint64_t flags = 0);
  void write(Value *memory, Value *row, Value *index, Value *predicate, Value *value,
             uint64_t flags = 0);

  // With a constant condition these three build only the chosen side, in place.
  void ifThen(Value *condition, llvm::function_ref<void()> onTrue,
              llvm::function_ref<void()> onFalse = {});
  Value *ifValue(Value *condition, llvm::function_ref<Value *()> onTrue,
                 llvm::function_ref<Value *()> onFalse);
  Values ifValues(Value *condition, llvm::function_ref<Values()> onTrue,
                  llvm::function_ref<Values()> onFalse);
  // A loop that carries values. `header` returns the condition and then the results; `body`
  // returns the next values. Both are given the parameters.
  using LoopPart = llvm::function_ref<Values(llvm::ArrayRef<Value *>)>;
  Values loop(llvm::ArrayRef<Value *> first, LoopPart header, LoopPart body);
  // for (i = first; i < end; i += step). The body must not jump.
  void countedLoop(Value *first, Value *end, Value *step, llvm::function_ref<void(Value *)> body);

  Module &module;
  uint32_t position = 0; // the Inst::position of what it makes

private:
  Block *block_ = nullptr;
  Block::iterator before_;
};

} // namespace glslcl::ir
