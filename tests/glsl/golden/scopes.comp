#version 450
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0) buffer Flags { uint ready; };
layout(binding = 0, r32ui) uniform uimage2D counts;
layout(local_size_x = 1) in;

void main() {
  atomicStore(ready, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
  uint seen = atomicLoad(ready, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
  imageAtomicAdd(counts, ivec2(0), seen, gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
  controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
  memoryBarrier(gl_ScopeDevice, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
}
