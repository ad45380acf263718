// GL_KHR_memory_scope_semantics: atomics and barriers with arguments that say which invocations
// they synchronise and which memory they order.
#pragma once

#include "glsl/builtins/family.h"

namespace glslcl::glsl {

enum MemoryScope : uint8_t {
  kDeviceScope = 1,
  kGroupScope,
  kSubgroupScope,
  kInvocationScope,
  kQueueScope
};
enum Semantics : uint16_t {
  kAcquire = 2,
  kRelease = 4,
  kAcquireRelease = 8,
  kSharedStorage = 0x100
};

// Adds the scoped form of the atomic that takes `params`, whose last are its comparand and data.
void addScopedAtomic(OverloadSet &set, llvm::ArrayRef<BuiltinParam> params,
                     ir::Function::Intrinsic meaning, Availability gate);

// Loads and stores exist only in the scoped form. `place` are the parameters that say where.
void addAtomicLoad(OverloadSet &set, llvm::ArrayRef<BuiltinParam> place, ir::Op op,
                   Availability gate);
void addAtomicStore(OverloadSet &set, llvm::ArrayRef<BuiltinParam> place, ir::Op op,
                    Availability gate);

void addScopedMemoryBarrier(OverloadSet &set);
void addControlBarrier(OverloadSet &set);

} // namespace glslcl::glsl
