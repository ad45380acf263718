// Expresses 32-bit integers as sums of constant multiples of other values, modulo 2^32.
#pragma once

#include "glsl/ir/builder.h"

#include <unordered_map>

namespace glslcl::opencl {

struct Linear {
  struct Term {
    ir::Value *value;
    int64_t factor;
    bool operator==(const Term &) const = default;
  };
  llvm::SmallVector<Term, 2> terms;
  int64_t constant = 0;

  Linear plus(const Linear &other, int64_t factor = 1) const;
  Linear plus(int64_t offset) const { return {terms, constant + offset}; }
  bool hasSameTerms(const Linear &other) const;
};

class LinearForms {
public:
  // Call this for each instruction in order. A value that was never added counts as a single term.
  void add(ir::Inst &inst);
  Linear operator[](ir::Value *value) const;

private:
  std::unordered_map<ir::Value *, Linear> forms_;
};

// Rebuilds each sum in which terms cancel, such as `group * 16 + (id - group * 16)`.
bool cancelTerms(ir::Module &module, ir::Function &function);

} // namespace glslcl::opencl
