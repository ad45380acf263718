// Runs an effect's graph on OpenGL, one draw or dispatch for each pass. It shares only the sizes
// with the executor, so it checks the rest, and it is the benchmark's peer.
#pragma once

#include "pixels.h"

namespace glslcl::reference {

// Needs a current OpenGl. Failures throw std::runtime_error.
class GlEffect {
public:
  GlEffect(const effect::Graph &graph, const std::vector<effect::Pixels> &inputs,
           std::array<uint32_t, 2> outputSize = {});
  ~GlEffect();

  void run(const effect::Clock &clock);
  void relaunch(); // the latest frame's passes again
  void finish();
  effect::Pixels result();

private:
  std::unique_ptr<struct GlEffectState> state_;
};

} // namespace glslcl::reference
