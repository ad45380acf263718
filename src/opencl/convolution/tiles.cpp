// The kernel for any GPU, in floats. A work-item keeps the sums of a few outputs for a few rows in
// registers, so that each number that it loads serves several multiplications.
#include "opencl/convolution/tiling.h"

#include <llvm/Support/MathExtras.h>

#include <bit>

namespace glslcl::opencl::conv {
namespace {

constexpr const char *kTileTypes = R"(
typedef float4 cell;
#define INPUT(own, slot) ((local const float *)((own) + (slot) / 4 * PLANE))[(slot) % 4]
)";

// Each block of outputs has its weights and biases in `data`, after the columns and finishing
// words.
constexpr const char *kTileSource = R"(
kernel __attribute__((reqd_work_group_size(THREADS, 1, 1)))
void convolve(Launch launch, global const uint *restrict data, IMAGE_PARAMETERS) {
  local cell tile[PLANES * PLANE];
  load_tile(launch, IMAGE_ARGUMENTS, tile);
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint strips = TILE_X * TILE_Y / ROWS;
  ROLLED (uint job = get_local_id(0); job < strips * BLOCKS; job += THREADS) {
    int block = job / strips, left = job % TILE_X, top = job % strips / TILE_X * ROWS;
    local const cell *corner = tile + top * PITCH + left;
    global const float4 *weights = (global const float4 *)(data + WEIGHTS) + block * BLOCK_WORDS / 4;
    float4 sums[ROWS][QUADS];
    UNROLLED (int i = 0; i < ROWS * QUADS; ++i)
      sums[i / QUADS][i % QUADS] = weights[i % QUADS];
    weights += QUADS;
    ROLLED (int column = 0; column < COLUMNS; ++column) {
      float4 inputs[ROWS + 2 * RADIUS_Y];
      UNROLLED (int row = 0; row < ROWS + 2 * RADIUS_Y; ++row)
        inputs[row] = corner[data[column] + row * PITCH];
      UNROLLED (int dy = 0; dy <= 2 * RADIUS_Y; ++dy)
        UNROLLED (int quad = 0; quad < (ROW_MASK >> dy & 1) * QUADS; ++quad, weights += 4)
          UNROLLED (int row = 0; row < ROWS; ++row) {
            float4 in = inputs[row + dy];
            sums[row][quad] += weights[0] * in.x, sums[row][quad] += weights[1] * in.y;
            sums[row][quad] += weights[2] * in.z, sums[row][quad] += weights[3] * in.w;
          }
    }
    int x = get_group_id(0) * TILE_X + left, y = get_group_id(1) * TILE_Y + top;
    UNROLLED (int first = 0; first < 4 * QUADS; first += CHUNK) {
      int output = block * 4 * QUADS + first;
      Place place = place_of(output / CHUNK, launch, IMAGE_ARGUMENTS);
      uint words[CHUNK * FINISH_WORDS];
      UNROLLED (int i = 0; i < CHUNK * FINISH_WORDS; ++i)
        words[i] = data[COLUMNS + output * FINISH_WORDS + i];
      UNROLLED (int row = 0; row < ROWS; ++row) {
        float4 quad = sums[row][first / 4];
        float own[4] = {quad.x, quad.y, quad.z, quad.w}, results[4] = {0, 0, 0, 0};
        UNROLLED (int i = 0; i < CHUNK; ++i)
          results[i] = finish(own[first % 4 + i], words + i * FINISH_WORDS,
                              corner + (row + RADIUS_Y) * PITCH + RADIUS_X);
        if (place.format != 0 && x < launch.width && y + row < launch.height)
          store_texel(place.start + (y + row) * place.down + x * place.across, place.format,
                      (float4)(results[0], results[1], results[2], results[3]));
      }
    }
  }
}
)";

// With more than this, too few groups share a compute unit to hide each other's loads.
constexpr uint64_t kMostTileBytes = 32 << 10;

} // namespace

std::optional<Kernel> tileKernel(const Convolution &convolution, const Machine &machine) {
  const Tiling tiling(convolution, std::vector<bool>(convolution.inputs.size()));
  constexpr Pair kTiles[] = {{32, 16}, {32, 8}, {16, 8}, {16, 4}, {8, 4}, {4, 4}};
  const auto planeSizeOf = [&](Pair tile) {
    return tiling.window(tile)[0] * tiling.window(tile)[1];
  };
  const Pair *tile = llvm::find_if(kTiles, [&](Pair it) {
    return 16 * tiling.planes.size() * planeSizeOf(it) <=
           std::min(machine.localBytes, kMostTileBytes);
  });
  if (tile == std::end(kTiles))
    return std::nullopt;
  const size_t quads = convolution.outputs.size() > 4 ? 2 : 1;
  const size_t blocks = llvm::divideCeil(convolution.outputs.size(), 4 * quads);
  const size_t pixelJobs = (*tile)[0] * (*tile)[1] * blocks;
  const size_t rows = pixelJobs >= 512 ? 4 : pixelJobs >= 256 ? 2 : 1;
  const size_t threads = std::min<size_t>({pixelJobs / rows, machine.maxGroupSize, 256});

  Kernel kernel = {.method = Method::Tiles,
                   .imageCount = convolution.images.size(),
                   .tile = *tile,
                   .groupSize = threads};
  std::vector<uint32_t> &data = kernel.data;
  for (const auto [dx, plane] : tiling.columns)
    data.push_back(plane * planeSizeOf(*tile) + dx + tiling.radius[0]);
  std::vector<std::vector<uint32_t>> words;
  const std::string finishing = tiling.finishing(words);
  words.resize(4 * quads * blocks, std::vector(words[0]));
  for (const std::vector<uint32_t> &own : words)
    llvm::append_range(data, own);
  data.resize(llvm::alignTo(data.size(), 4));
  const size_t weightsStart = data.size();
  for (size_t first = 0; first < words.size(); first += 4 * quads) {
    for (size_t output = first; output < first + 4 * quads; ++output)
      data.push_back(std::bit_cast<uint32_t>(
          output < convolution.outputs.size() ? convolution.outputs[output].bias : 0));
    for (const Column column : tiling.columns)
      for (const int dy : tiling.rows)
        for (size_t index = 0; index < 16 * quads; ++index)
          data.push_back(std::bit_cast<uint32_t>(
              tiling.weight(first + index / 16 * 4 + index % 4, column, index / 4 % 4, dy)));
  }
  kernel.source =
      spell(prelude(kernel.imageCount, 1, opsOf(convolution)), kTileTypes,
            tiling.loading(*tile, planeSizeOf(*tile), threads, false, machine.hasAlignedRows),
            finishing, tiling.placing(4, machine.hasAlignedRows),
            defines({{"ROWS", rows},
                     {"QUADS", quads},
                     {"BLOCKS", blocks},
                     {"COLUMNS", tiling.columns.size()},
                     {"WEIGHTS", weightsStart},
                     {"BLOCK_WORDS", (data.size() - weightsStart) / blocks}}),
            kTileSource);
  return kernel;
}

} // namespace glslcl::opencl::conv
