// What the runtime's draws have beyond those of other hosts: a tiled rasteriser, and draw state.
//
// The runtime sets each primitive up once, and then sorts the primitives into tiles. A tile's list
// is not stored as such. Each column of tiles and each row has a bit for every primitive, which is
// set if the primitive's box reaches it, and a tile's list is the AND of its column and its row.
// So the lists keep the order of submission, need no atomics, and have a size that the host knows.
#pragma once

#include "opencl/interface/kernel.h"

namespace glslcl::opencl {

// Tiles are square, and a work-group shades one.
constexpr unsigned tileSideOf(Target target) { return target == Target::Cpu ? 64 : 16; }

// Whether the fragment kernel walks the lists of tiles.
inline bool isTiled(const KernelOptions &options, ir::Stage stage) {
  return stage == ir::Stage::Fragment && options.drawing.forRuntime && options.drawing.triangles &&
         !options.known.coversViewport;
}

// A point, line or triangle, after setup. Edges and planes are functions of a pixel's distance from
// the first corner of the box. src/runtime/rasteriser/setup.cl has the same struct.
struct Primitive {
  struct Plane {
    float alongX, alongY, base;
  };
  std::array<int32_t, 4> box; // the first and the last pixel
  // A pixel in the box is covered if `edge + x * edgeAlongX + y * edgeAlongY` is negative for no
  // edge. No slope is much above 2^22, so within a tile the sum changes by less than 2^30.
  std::array<int32_t, 3> edge;
  uint32_t flags; // those below, and the bits of kOutsideWord that any of the vertices has
  std::array<int32_t, 3> edgeAlongX, edgeAlongY;
  // The weights of the second and third vertices come multiplied by 1 / w. For a point they are
  // gl_PointCoord.
  Plane depth, inverseW, second, third;
  std::array<uint32_t, 3> vertices; // their first words; flat varyings come from the last
  std::array<float, 3> roughEdge;
};
constexpr uint32_t kIsFront = 1U << 31;
// The sums may overflow. They still give the low bits, and `roughEdge` gives the high ones.
constexpr uint32_t kIsWide = 1U << 30;
constexpr uint32_t kPrimitiveWords = sizeof(Primitive) / 4;

// Where the lists lie in the Vertices resource, in words from its start. The first primitive of 32
// has a word's highest bit.
struct TileLists {
  uint32_t primitives; // in Primitives, not words
  // A "line" is a column or a row of tiles. For each 32 primitives, there is a word for each line.
  uint32_t masks, lines, columns;
  // For each tile, there are `summaryCount` words, with a bit for each 32 primitives of which its
  // list has any.
  uint32_t summaries, summaryCount;
  uint32_t firstPrimitive, primitivesPerInstance; // for gl_PrimitiveID
};

// These match the public types.
enum class BlendEquation : uint32_t { Add, Subtract, ReverseSubtract, Min, Max };
// An odd number is one minus the factor before it.
enum class BlendFactor : uint32_t {
  Zero = 0,
  One = 1,
  SourceColor = 2,
  DestinationColor = 4,
  SourceAlpha = 6,
  DestinationAlpha = 8,
  ConstantColor = 10,
  ConstantAlpha = 12,
  SecondColor = 14,
  SecondAlpha = 16,
  SourceAlphaSaturate = 18,
};

// An optimised kernel reads this only if Specialization::usesDrawState.
struct DrawState {
  struct Blend {
    BlendEquation equation;
    BlendFactor source, destination;
  };
  uint32_t blends;
  Blend color, alpha;
  uint32_t keptChannels; // a bit for each that is not written: red, green, blue, alpha and depth
  std::array<float, 4> constant;
  std::array<int32_t, 4> area; // the first and the last pixel that may change
};
constexpr uint32_t kColorChannels = 15, kDepthChannel = 1 << 4;

struct DrawDescriptor {
  TileLists lists;
  DrawState state;
};

// The runtime keeps more than a count in AttributeDescriptor::components.
enum AttributeBits : uint32_t {
  kComponentCount = 7,
  kScalarBytesShift = 4, // three bits; 0 for the input's own scalar type
  kIsSigned = 1 << 8,
  kIsNormalized = 1 << 9,
  kIsHalf = 1 << 10,
  kDivisorShift = 16,
};

} // namespace glslcl::opencl
