// What the two kernels for GPUs share. A work-group computes the inputs of a tile and its border
// once, into local memory. Its work-items then multiply, and finish and store their own sums.
//
// The tile has planes of four inputs. A column is one plane at one offset along x; a work-item
// loads it once for several rows of pixels, and uses it at every offset along y.
#pragma once

#include "opencl/convolution/methods.h"

namespace glslcl::opencl::conv {

// What one of a plane's four places holds.
struct Slot {
  bool operator==(const Slot &) const = default;

  int input = -1; // -1 for zero
  enum Part : uint8_t { Whole, Head, Remainder } part = Whole;
};
using Plane = std::array<Slot, 4>;

struct Column {
  auto operator<=>(const Column &) const = default;

  int dx;
  unsigned plane;
};

class Tiling {
public:
  // `isSplit` says which inputs take two slots, for a head and a remainder.
  Tiling(const Convolution &convolution, const std::vector<bool> &isSplit);

  Pair window(Pair tile) const { return {tile[0] + 2 * radius[0], tile[1] + 2 * radius[1]}; }
  float weight(size_t output, Column column, unsigned slot, int dy) const; // 0 if there is none

  // Defines RADIUS_X, RADIUS_Y, ROW_MASK, PITCH, PLANE, THREADS and load_tile(), which stores each
  // plane's texel as a `cell`. That is a float4, or else four halves that pack() makes.
  std::string loading(Pair tile, int planeSize, size_t threads, bool packs, bool isAligned) const;

  // Defines finish(), which takes a sum, its output's FINISH_WORDS words and the pixel's own cell.
  // INPUT(cell, slot) must read an input. `words` gets those of each output.
  std::string finishing(std::vector<std::vector<uint32_t>> &words) const;

  // Defines CHUNK, the most outputs up to `most` that always lie together in memory, and
  // place_of(), which says where a chunk goes.
  std::string placing(unsigned most, bool isAligned) const;

  const Convolution &convolution;
  const Pair radius;
  std::vector<Plane> planes;
  std::vector<Column> columns;
  std::vector<int> rows; // the offsets along y that have weights

private:
  std::optional<unsigned> sourceCopiedBy(const Plane &plane) const;
  std::string loadingOfSources(bool isAligned) const;
};

} // namespace glslcl::opencl::conv
