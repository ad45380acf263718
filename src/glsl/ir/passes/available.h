// Records the instructions that dominate the current point of a walk, so that a later equal
// instruction can reuse the result.
#pragma once

#include "glsl/ir/ir.h"

namespace glslcl::ir {

class Available {
public:
  // Returns an equal earlier instruction. If there is none, records this one and returns null. Two
  // reads are equal only if they have the same `epoch`. Uses Value::scratch.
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
