#include "glsl/ir/arena.h"

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace glslcl::ir {

constexpr size_t kHugePage = size_t{2} << 20;

void *Slabs::Allocate(size_t size, size_t /*alignment*/) {
  if (size < kHugePage)
    return operator new(size);
  void *slab = operator new (size, std::align_val_t{kHugePage});
#ifdef MADV_HUGEPAGE
  madvise(slab, size, MADV_HUGEPAGE); // only a hint
#endif
  return slab;
}

void Slabs::Deallocate(void *slab, size_t size, size_t /*alignment*/) {
  if (size < kHugePage)
    return operator delete(slab);
  operator delete (slab, std::align_val_t{kHugePage});
}

} // namespace glslcl::ir
