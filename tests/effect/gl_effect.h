// Runs an effect's graph on OpenGL, one draw or dispatch for each pass. It shares only the sizes
// with the executor, so it checks the rest, and it is the benchmark's peer.
#pragma once

#include <glslcl/effect.hpp>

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

// Between two pictures of one size, in 8-bit codes. Values are first clamped to what a screen
// shows.
struct Difference {
  double mean = 0, shareAboveThree = 0;
};
Difference differenceOf(const effect::Pixels &first, const effect::Pixels &second);

effect::Pixels pixelsOf(const Image &image);
Image imageOf(const Context &context, const effect::Pixels &pixels);

} // namespace glslcl::reference
