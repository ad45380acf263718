// Copies code to a builder's position, folding what has become constant.
#pragma once

#include "glsl/ir/builder.h"

#include <functional>

namespace glslcl::ir {

class Cloner {
public:
  explicit Cloner(Builder &builder) : builder_(builder) {}

  // May stand in for copying an instruction, given its mapped operands: returns its value, or null.
  std::function<Value *(Inst &original, llvm::ArrayRef<Value *> operands)> intercept;

  void map(Value *from, Value *to);      // uses Value::scratch
  Value *operator[](Value *value) const; // its copy, or itself
  // Copies all but a closing `yield` or `return`, and gives that one's mapped operands.
  Values copy(Block &block);

private:
  bool isMapped(const Value *value) const;
  Values mapped(llvm::ArrayRef<Value *> values) const;
  void copy(Inst &inst);
  void copyNest(Inst &inst, llvm::ArrayRef<Value *> operands);

  Builder &builder_;
  llvm::SmallVector<std::pair<Value *, Value *>, 16> copies_;
};

// Copies the body, whose instructions then lie side by side again, however many have been removed.
void compact(Module &module, Function &function);

} // namespace glslcl::ir
