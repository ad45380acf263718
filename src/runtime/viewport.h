// Filters draw a quad, or one large triangle, over the whole viewport. Their varyings are then
// planes, so the fragment kernel need not walk triangles, and the vertex kernel need not run.
#pragma once

#include "opencl/interpret.h"
#include "runtime/stage.h"

namespace glslcl::runtime {

class ViewportCover {
public:
  // The planes of a draw that covers the viewport, or null. It runs the vertex shader on the host,
  // and only again when a word that it read has changed. The vertex stage must hold the launch.
  std::shared_ptr<Storage> planesOf(const std::shared_ptr<ContextImpl> &context,
                                    const StageRunner &vertex, const opencl::Interface &fragment,
                                    const opencl::LaunchDescriptor &draw);

private:
  using Vertex = std::vector<uint32_t>;
  struct Input {
    unsigned resource;
    uint64_t byte;
    std::optional<uint32_t> word;
  };

  std::vector<Vertex> shade(const StageRunner &vertex, uint32_t count);

  std::unique_ptr<ir::Module> module_;
  opencl::Memories memories_;
  unsigned runs_ = 0;
  std::optional<std::array<uint32_t, 4>> shape_; // of the last draw, which read `inputs_`
  std::vector<Input> inputs_;
  std::shared_ptr<Storage> planes_;
};

} // namespace glslcl::runtime
