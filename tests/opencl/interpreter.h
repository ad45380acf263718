// Runs lowered IR one invocation at a time, and throws at any access outside its memory.
#pragma once

#include "glsl/ir/ir.h"

#include <map>

namespace glslcl::test {

using Bytes = std::vector<uint8_t>;

// It has no barriers, quads or `switch`, and a work-group is one invocation.
class Interpreter {
public:
  explicit Interpreter(ir::Module &module) : module_(module) {}

  void bind(ir::Value *memory, Bytes &bytes) { memories_[memory] = &bytes; }
  void run(std::array<uint32_t, 3> invocation);

private:
  // A constant; or raw memory; or a variable and a path into it.
  struct Datum {
    ir::Value *value = nullptr;
    llvm::SmallVector<unsigned, 2> path;
  };
  using Data = llvm::SmallVector<Datum, 2>;

  Datum get(ir::Value *value) const;
  ir::Constant *constant(ir::Value *value) const {
    return llvm::cast<ir::Constant>(get(value).value);
  }
  Data getAll(llvm::ArrayRef<ir::Value *> values) const;
  void assign(llvm::ArrayRef<ir::Param *> params, llvm::ArrayRef<Datum> data);

  ir::Op runBlock(ir::Block &block); // returns the jump that ended it, with its operands in passed_
  ir::Op runNest(ir::Inst &inst);
  Datum compute(ir::Inst &inst);
  ir::Constant *replaced(ir::Constant *whole, llvm::ArrayRef<unsigned> path, ir::Constant *part);
  ir::Constant *accessMemory(ir::Inst &inst);
  Bytes &bytesOf(ir::Value *memory);

  ir::Module &module_;
  std::array<uint32_t, 3> invocation_{};
  llvm::DenseMap<ir::Value *, Datum> values_;
  llvm::DenseMap<ir::Value *, ir::Constant *> variables_;
  std::map<ir::Value *, Bytes *> memories_;
  std::map<ir::Value *, Bytes> wordArrays_;
  Data passed_;
};

} // namespace glslcl::test
