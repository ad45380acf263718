#include "opencl/interface/block_copies.h"

#include <algorithm>

namespace glslcl::opencl {

BlockCopies::BlockCopies(const Interface &interface) : end(interface.parameters.size()) {
  constexpr uint32_t kMostBytes = 4096; // the host compares them at every launch
  for (const Resource &resource : interface.resources) {
    uint32_t bytes = 0;
    if (resource.kind == ResourceKind::UniformBlock && resource.reads)
      bytes = std::min(resource.minimumSize & ~3U, kMostBytes);
    else if (resource.kind == ResourceKind::Vertices && resource.reads)
      bytes = std::min<uint32_t>(interface.vertexBytes / 4 * sizeof(Plane), kMostBytes);
    ofResource.push_back(bytes ? BlockCopy{end + 4, bytes} : BlockCopy{});
    end += bytes ? bytes + 4 : 0;
  }
}

} // namespace glslcl::opencl
