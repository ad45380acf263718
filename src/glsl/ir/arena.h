// A bump allocator that suits both a shader of ten lines and one of a million.
#pragma once

#include <llvm/Support/Allocator.h>

namespace glslcl::ir {

// Large slabs ask for huge pages, without which a long shader spends a quarter of its time on
// page faults and misses of the TLB.
struct Slabs {
  static void *Allocate(size_t size, size_t alignment);              // NOLINT: LLVM's names
  static void Deallocate(void *slab, size_t size, size_t alignment); // NOLINT
};

using Arena = llvm::BumpPtrAllocatorImpl<Slabs, 32 * 1024, 32 * 1024, 8>;

} // namespace glslcl::ir
