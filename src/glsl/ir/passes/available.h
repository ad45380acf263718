// The computations that dominate a point of a walk, for sharing.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::ir {

class Available {
public:
  // An equal earlier instruction, or null after adding this one. Reads are equal only within one
  // `epoch`. It uses Value::scratch.
  Inst *findOrAdd(Inst &inst, unsigned epoch);

  size_t size() const { return entries_.size(); }
  void forgetFrom(size_t size);

private:
  struct Entry {
    Inst *inst;
    Value *anchor; // its last operand that is an instruction
    unsigned epoch;
    uint32_t hash = 0; // 0 until it is indexed
  };

  void index(uint32_t position);

  std::vector<Entry> entries_;
  llvm::DenseMap<uint32_t, llvm::SmallVector<uint32_t, 2>> byHash_;
};

} // namespace glslcl::ir
