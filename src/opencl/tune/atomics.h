// Atomics whose order cannot matter are summed up in a table in local memory, and reach device
// memory once for each work-group.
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

// Stands in for the words of `device` from `firstWord` on.
struct AtomicTable {
  ir::Global *local, *device;
  uint32_t firstWord, words;
  uint64_t atomicOp;
  Reduction reduction;
};

// Sends the updates of each memory that is only ever updated, with unused results, to tables.
// Needs code that cannot observe its work-groups.
std::vector<AtomicTable> privatizeAtomics(const Lowering &lowering, const Ranges &ranges);

// Every work-item of a group runs these two, before and after its invocations. `item` numbers them.
void clearTables(ir::Builder &builder, llvm::ArrayRef<AtomicTable> tables, ir::Value *item,
                 unsigned groupSize);
void flushTables(ir::Builder &builder, llvm::ArrayRef<AtomicTable> tables, ir::Value *item,
                 unsigned groupSize);

// In a group of one work-item, local memory needs no atomics.
void relaxLocalAtomics(ir::Module &module, ir::Function &function);

} // namespace glslcl::opencl
