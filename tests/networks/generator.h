// Writes networks with random weights as mpv shaders, in the ways that people spell them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace glslcl::test {

enum class Spelling : uint8_t {
  Samplers, // a fragment pass and an image for every four channels; the edges are clamped
  Tile,     // channels side by side in one image, through shared memory; zeros beyond the edges
  Loops,    // the same image, with loops over a table of weights that skip the taps outside
  Bytes,    // the same image, as dot products of bytes; the edges are clamped
};

struct Layer {
  std::array<int, 2> texels; // that hold one pixel's outputs, across and down
  std::array<int, 2> window = {3, 3};
  std::string after = "x";  // of the sums `x` and the pixel's first texel `own`
  std::string before = "x"; // of each texel `x` that it reads
};

// The last layer's texels become the picture.
std::string networkOf(Spelling spelling, const std::vector<Layer> &layers);

} // namespace glslcl::test
