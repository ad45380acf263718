// Runs effects for tests, and compares their pictures.
#pragma once

#include <glslcl/effect.hpp>

namespace glslcl::reference {

// Between two pictures of one size, in 8-bit codes. Values are first clamped to what a screen
// shows.
struct Difference {
  double mean = 0, shareAboveThree = 0;
};
Difference differenceOf(const effect::Pixels &first, const effect::Pixels &second);

effect::Pixels pixelsOf(const Image &image);
Image imageOf(const Context &context, const effect::Pixels &pixels);

struct Run {
  std::vector<effect::Pixels> inputs;
  std::array<uint32_t, 2> size = {};
  unsigned frames = 1;
};
effect::Pixels resultOf(const effect::Executor &executor, const Run &run);
// The same from OpenGL, or where there is none, from the executor with each pass apart.
effect::Pixels resultOfPeer(const Context &context, const effect::Graph &graph, const Run &run);

} // namespace glslcl::reference
