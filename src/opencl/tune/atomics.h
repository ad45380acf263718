// Speeds up atomics whose order cannot matter, such as a histogram's. Each work-group accumulates
// them in a table in local memory, and then updates device memory once for each word.
#pragma once

#include "glsl/ir/builder.h"
#include "opencl/tune/ranges.h"

namespace glslcl::opencl {

// The arithmetic of an `update` that is associative and commutative.
struct Reduction {
  ir::Op op;
  ir::Constant *identity;
};
std::optional<Reduction> reductionOf(ir::Module &module, const ir::Inst &update);

// A table in local memory that stands in for the words of `device` from `firstWord` on.
struct AtomicTable {
  ir::Global *local, *device;
  uint32_t firstWord, words;
  uint64_t atomicOp;
  Reduction reduction;
};

// Redirects atomics to tables. This applies to a memory only if every access to it is an `update`
// whose result is unused. The shader must not depend on how it is divided into work-groups.
std::vector<AtomicTable> privatizeAtomics(const Lowering &lowering, const Ranges &ranges);

// Every work-item must run clearTables before its invocations and flushTables after them. `item` is
// its index in the work-group.
void clearTables(ir::Builder &builder, llvm::ArrayRef<AtomicTable> tables, ir::Value *item,
                 unsigned groupSize);
void flushTables(ir::Builder &builder, llvm::ArrayRef<AtomicTable> tables, ir::Value *item,
                 unsigned groupSize);

// Replaces atomics on local memory by plain reads and writes. Only for groups of one work-item.
void relaxLocalAtomics(ir::Module &module, ir::Function &function);

} // namespace glslcl::opencl
