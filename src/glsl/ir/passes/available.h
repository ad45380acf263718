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
  static constexpr uint32_t kNone = ~0U;

  struct Entry {
    Inst *inst;
    Value *anchor; // its last operand that is an instruction
    unsigned epoch;
    uint32_t hash = 0;     // 0 until it is indexed
    uint32_t next = kNone; // with the same hash
  };

  uint32_t &firstWith(uint32_t hash) { return firsts_.try_emplace(hash, kNone).first->second; }
  void index(uint32_t position);

  std::deque<Entry> entries_; // a long vector would be copied to fresh pages as it grew
  llvm::DenseMap<uint32_t, uint32_t> firsts_;
};

} // namespace glslcl::ir
