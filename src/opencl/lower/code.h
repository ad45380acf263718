// The IR builder that lowering uses. It omits operations that a constant operand makes pointless.
// The same lowering code can therefore handle a format or sampler state that is known at compile
// time and one that is read at run time.
#pragma once

#include "glsl/ir/expr.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/Twine.h>

namespace glslcl::opencl {

using ir::Expr;
using ir::Op;
using ir::Scalar;
using ir::Type;
using ir::Value;
using ir::Values;

class Code : public ir::Builder {
public:
  using Builder::Builder;

  Expr operator()(Value *value) { return {*this, value}; }
  Expr u32(uint32_t value) { return {*this, module.u32(value)}; }
  Expr i32(int32_t value) { return {*this, module.i32(value)}; }
  Expr f32(float value) { return {*this, module.f32(value)}; }
  Expr truth(bool value) { return {*this, module.boolean(value)}; }
  Expr id(Op op, unsigned axis) { return {*this, insert(op, types().u32(), {}, axis)}; }

  // Names an instruction that has no name yet, to make the output easier to read.
  Expr named(llvm::StringRef name, Value *value);

  // Integer and boolean operations that emit nothing if a constant operand decides the result.
  Expr plus(Value *a, Value *b) { return unlessZero(Op::Add, a, b); }
  Expr either(Value *a, Value *b) { return unlessZero(Op::Or, a, b); }
  Expr shift(Op op, Value *value, Value *count);
  Expr times(Value *a, Value *b);
  Expr both(Value *a, Value *b);

  // A `select` that builds only one side if the condition is a constant.
  Expr choose(Value *condition, llvm::function_ref<Value *()> onTrue,
              llvm::function_ref<Value *()> onFalse);
  // Builds `build(n)` for each n in the sorted `numbers`, and branches to the one that `selector`
  // equals. A selector that equals none of them still takes one of the branches. `build` returns
  // its result, or null if it has none.
  Value *dispatch(Value *selector, llvm::ArrayRef<uint32_t> numbers,
                  llvm::function_ref<Value *(uint32_t)> build);

  // A vector of `count` components, or a scalar.
  Expr generate(unsigned count, llvm::function_ref<Value *(unsigned)> component);
  Expr head(Value *vector, unsigned count);
  // Extends a vector to four components, taking the missing ones from (0, 0, 0, 1).
  Expr padded(Value *vector);

  // Convert between 32-bit words and a handle or a scalar of 32 or 64 bits. `word(i, scalar)` must
  // read word i as the type `scalar`.
  Value *fromWords(const Type *type, llvm::function_ref<Value *(unsigned, Scalar)> word);
  Values toWords(Value *value);
  Expr numberOf(Value *handle);
  Value *handle(const Type *type, Value *number) { return insert(Op::Bitcast, type, {number}); }

  // The result must have the same bits in every variant of the kernel. Helpers pins the arithmetic
  // of the functions that it builds meanwhile, so write each `fma` out.
  bool pins = false;

private:
  Expr unlessZero(Op op, Value *a, Value *b);
};

bool isZero(const Value *value);
void replaceByResult(ir::Inst &inst, Value *result); // `result` is null if `inst` has none

// The functions that lowering adds, each built once.
class Helpers {
public:
  enum class Inlining : uint8_t { Allowed, Never };
  struct Argument {
    llvm::StringRef name;
    Value *value; // null if this variant has no such parameter
  };
  using Body = llvm::function_ref<Value *(llvm::ArrayRef<Value *>)>;

  // Calls a helper function, and builds it on first use. `name` and `variant` together identify it.
  // `body` gets a list that matches `arguments`, with a parameter for each one that is not null. It
  // returns the function's result, or null.
  Value *call(Code &code, const llvm::Twine &name, const llvm::Twine &variant, Inlining inlining,
              llvm::ArrayRef<Argument> arguments, Body body);

private:
  llvm::StringMap<ir::Function *> functions_;
};

} // namespace glslcl::opencl
