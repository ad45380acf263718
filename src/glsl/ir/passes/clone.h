// Copies code to a builder's position, folding what has become constant.
#pragma once

#include "glsl/ir/builder.h"

#include <functional>

namespace glslcl::ir {

class Cloner {
public:
  explicit Cloner(Builder &builder) : builder_(builder) {}

  // If set, this is called with each instruction and its mapped operands. It returns a value to use
  // in place of a copy, or null to have the instruction copied.
  std::function<Value *(Inst &original, llvm::ArrayRef<Value *> operands)> intercept;

  void map(Value *from, Value *to);      // uses Value::scratch
  Value *operator[](Value *value) const; // its copy, or itself
  // Copies the block except for a final `yield` or `return`, and returns the mapped operands of
  // that.
  Values copy(Block &block);

private:
  bool isMapped(const Value *value) const;
  Values mapped(llvm::ArrayRef<Value *> values) const;
  void copy(Inst &inst);
  void copyNest(Inst &inst, llvm::ArrayRef<Value *> operands);

  Builder &builder_;
  llvm::SmallVector<std::pair<Value *, Value *>, 16> copies_;
};

// Replaces the function's body by a copy. That makes its instructions contiguous in memory again
// after passes have removed some.
void compact(Module &module, Function &function);

} // namespace glslcl::ir
