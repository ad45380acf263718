// Filters draw a quad, or one large triangle, over the whole viewport. Each varying is then a
// plane: a linear function of the pixel's position. So the fragment kernel need not search the
// triangles, and the vertex kernel need not run.
#pragma once

#include "opencl/interpret.h"
#include "runtime/stage.h"

namespace glslcl::runtime {

class ViewportCover {
public:
  struct Placement {
    int32_t x, y; // of the viewport, whose size is the draw's extent
    bool frontIsClockwise;
  };

  // Returns the planes if the draw covers the viewport, or else null. It runs the vertex shader on
  // the host, and runs it again only when a word that the shader read has changed. The launch must
  // already be written into the vertex stage's parameters.
  std::shared_ptr<Storage> planesOf(const std::shared_ptr<ContextImpl> &context,
                                    const StageRunner &vertex, const opencl::Interface &fragment,
                                    const opencl::LaunchDescriptor &draw, Placement placement);
  bool isFrontFacing() const { return isFrontFacing_; } // of the last planes

private:
  using Vertex = std::vector<uint32_t>;
  struct Input {
    unsigned resource;
    uint64_t byte;
    std::optional<uint32_t> word;
  };

  std::vector<Vertex> shade(ContextImpl &context, const StageRunner &vertex, uint32_t count);

  std::unique_ptr<ir::Module> module_;
  opencl::Memories memories_;
  unsigned runs_ = 0;
  std::optional<std::array<uint32_t, 7>> shape_; // of the last draw, which read `inputs_`
  std::vector<Input> inputs_;
  std::shared_ptr<Storage> planes_;
  bool isFrontFacing_ = true;
};

} // namespace glslcl::runtime
