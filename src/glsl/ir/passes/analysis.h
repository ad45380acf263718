// Small questions that several passes ask of the IR.
#pragma once

#include "glsl/ir/builder.h"
#include "glsl/ir/views.h"

#include <llvm/ADT/DenseSet.h>

namespace glslcl::ir {

// Whether `test` accepts any instruction in the block, at any depth. The second form tests the
// instruction itself and everything nested in it.
bool contains(Block &block, llvm::function_ref<bool(Inst &)> test);
bool contains(Inst &inst, llvm::function_ref<bool(Inst &)> test);

bool isRawAccess(const Inst &inst);
bool isVolatile(const Inst &inst);
// Whether the instruction writes memory or is a volatile read. Its nested blocks are not examined.
bool hasEffect(const Inst &inst);

// Roughly how many machine instructions it stands for, its blocks included.
uint64_t weightOf(Inst &inst);
uint64_t weightOf(Block &block);

using UseCounts = llvm::DenseMap<const Value *, unsigned>;
UseCounts countUses(Block &block);

// An integer as `base + offset`, wrapping. A constant has no base.
struct BasePlusOffset {
  Value *base;
  int64_t offset;
};
BasePlusOffset splitOffset(Value *value);

// A conversion or bitcast between int and uint, which keeps the bits.
bool isSignCast(const Inst &inst);

// The integer that `value` is a conversion of, or null.
Value *convertedInteger(Value *value);

// Makes the block yield one value more.
void addYield(Module &module, Block &block, Value *value);

// appendLeaves flattens a value into its scalars, in order. takeLeaves rebuilds a value from the
// front of such a list, and drops the scalars that it used.
void appendLeaves(Builder &builder, Value *value, Values &leaves);
Value *takeLeaves(Builder &builder, const Type *type, llvm::ArrayRef<Value *> &leaves);

// The index of the loop parameter that lowerJumps sets in place of a `break`. Gives nothing if
// there is none, or if the loop's header has side effects.
std::optional<unsigned> exitFlagOf(Inst &loop);
// Whether each result of the loop is one of its parameters.
bool givesOnlyParams(Inst &loop);

// A loop parameter that counts up by a constant while `counter < bound` (or <=) holds.
struct Induction {
  Param *counter;
  Value *first, *bound;
  int64_t step;
  bool inclusive;
};
std::optional<Induction> inductionOf(Inst &loop);

} // namespace glslcl::ir
