// The kernel for NVIDIA's tensor cores, from compute capability 8.0. One `mma` multiplies 16 pixels
// of four columns by the weights of 8 outputs. It takes halves and sums in floats.
//
// A weight or an input that no half holds is split into a head and a remainder, and both are
// multiplied. That keeps 22 of a float's 24 bits, so no network has to be trusted to bear halves.
#include "glsl/ir/scalar.h"
#include "opencl/convolution/tiling.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace glslcl::opencl::conv {

using ir::Op;

namespace {

// In PTX's layout for m16n8k16, a lane's `member` of its `quad` has one column for the pixels
// `quad` and `quad + 8`, and gets two outputs for each. Other devices do the same arithmetic
// slowly, so that tests can reach this kernel.
constexpr const char *kTensorTypes = R"(
typedef uint2 cell;
#define INPUT(own, slot) vload_half((slot) % 4, (local const half *)((own) + (slot) / 4 * PLANE))

// With `fits`, what is too large becomes the largest half.
INLINE uint pack_two(float low, float high, bool fits) {
#ifdef __NV_CL_C_VERSION
  uint both;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(both) : "f"(high), "f"(low));
  if (fits) {
    asm("min.NaN.f16x2 %0, %0, %1;" : "+r"(both) : "r"(0x7bff7bff));
    asm("max.NaN.f16x2 %0, %0, %1;" : "+r"(both) : "r"(0xfbfffbff));
  }
  return both;
#else
  return as_uint2(to_halves4(FITTED((float4)(low, high, 0, 0)))).x;
#endif
}
INLINE cell pack(float4 x, bool fits) { return (cell)(pack_two(x.x, x.y, fits), pack_two(x.z, x.w, fits)); }
INLINE float head_of(float x) { return from_halves4(as_ushort4(pack(x * (1.0f / HEAD_UNIT), true))).x; }
INLINE float remainder_of(float x) {
  float rest = x - head_of(x) * HEAD_UNIT;
  return BOUNDED(rest, -65504.0f, 65504.0f);
}

#ifdef __NV_CL_C_VERSION
#define MMA(sum, pixels, columns, weights) \
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 " \
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
      : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3]) \
      : "r"((pixels)[columns[member]].x), "r"((pixels)[columns[member] + 8].x), \
        "r"((pixels)[columns[member]].y), "r"((pixels)[columns[member] + 8].y), \
        "r"((weights)[lane].x), "r"((weights)[lane].y))
#else
static __attribute__((noinline)) void multiply(float *sum, local const cell *pixels,
                                               global const uint *columns, global const cell *weights) {
  ROLLED (int i = 0; i < 16; ++i)
    sum[i / 4] += dot(from_halves4(as_ushort4(pixels[columns[i % 4] + (i & 8)])),
                      from_halves4(as_ushort4(weights[i % 8])));
}
#define MMA(sum, pixels, columns, weights) multiply(sum, pixels, columns, (weights) + 8 * member)
#endif
)";

// A warp's job is 16 pixels of ROWS rows, for GROUPS groups of 8 outputs. A lane gets 2 * GROUPS
// outputs that follow each other. `data` has the columns, then for each output its bias, scale and
// finishing words, and then the weights.
constexpr const char *kTensorSource = R"(
#define OWN (2 * GROUPS)
#define WORDS (2 + FINISH_WORDS)
kernel __attribute__((reqd_work_group_size(THREADS, 1, 1)))
void convolve(Launch launch, global const uint *restrict data, IMAGE_PARAMETERS) {
  local cell tile[PLANES * PLANE];
  load_tile(launch, IMAGE_ARGUMENTS, tile);
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint strips = TILE_X / 16 * TILE_Y / ROWS, id = get_local_id(0);
  uint lane = id % 32, quad = lane / 4, member = lane % 4;
  ROLLED (uint round = 0; round < strips * BLOCKS / (THREADS / 32); ++round) {
    uint job = round * (THREADS / 32) + id / 32, block = BLOCKS == 1 ? 0 : job / strips;
    int left = job % (TILE_X / 16) * 16 + quad, top = job % strips / (TILE_X / 16) * ROWS;
    int output = (4 * block + member) * OWN;
    local const cell *corner = tile + top * PITCH + left;
    global const uint *own = data + 4 * STEPS + output * WORDS;
    global const cell *weights = (global const cell *)(data + WEIGHTS + block * BLOCK_WORDS);
    float sums[ROWS][GROUPS][4];
    UNROLLED (int i = 0; i < ROWS * GROUPS * 4; ++i)
      sums[i / 4 / GROUPS][i / 4 % GROUPS][i % 4] = as_float(own[(i / 4 % GROUPS * 2 + i % 2) * WORDS]);
    STEPWISE (int step = 0; step < STEPS; ++step) {
      global const uint *columns = data + 4 * step;
      UNROLLED (int dy = 0; dy <= 2 * RADIUS_Y; ++dy)
        UNROLLED (int i = 0; i < (ROW_MASK >> dy & 1) * PARTS * GROUPS; ++i, weights += 32)
          UNROLLED (int row = 0; row < ROWS; ++row)
            MMA(sums[row][i % GROUPS], corner + (row + dy) * PITCH, columns, weights);
    }
    int x = get_group_id(0) * TILE_X + left, y = get_group_id(1) * TILE_Y + top;
    UNROLLED (int first = 0; first < OWN; first += CHUNK) {
      Place place = place_of((output + first) / CHUNK, launch, IMAGE_ARGUMENTS);
      global uchar *start = place.start + y * place.down + x * place.across;
      int rowsLeft[2];
      UNROLLED (int i = 0; i < 2; ++i)
        rowsLeft[i] = place.format != 0 && x + 8 * i < launch.width ? launch.height - y : 0;
      uint words[CHUNK][WORDS];
      UNROLLED (int i = 0; i < CHUNK * WORDS; ++i)
        words[i / WORDS][i % WORDS] = own[first * WORDS + i];
      UNROLLED (int pixel = 0; pixel < 2 * ROWS; ++pixel) {
        int row = pixel / 2, dx = pixel % 2 * 8;
        float r[8] = {0, 0, 0, 0, 0, 0, 0, 0};
        UNROLLED (int i = 0; i < CHUNK; ++i) {
          float sum = sums[row][(first + i) / 2][pixel % 2 * 2 + (first + i) % 2];
          r[i] = finish(IS_SCALED ? sum * as_float(words[i][1]) : sum, words[i] + 2,
                        corner + (row + RADIUS_Y) * PITCH + RADIUS_X + dx);
        }
        uint4 bits = (uint4)(pack((float4)(r[0], r[1], r[2], r[3]), true),
                             pack((float4)(r[4], r[5], r[6], r[7]), true));
        global uchar *p = start + row * place.down + dx * place.across;
        if (row >= rowsLeft[pixel % 2])
          continue;
        if (CHUNK == 8)
          *(global uint4 *)p = bits;
        else if (CHUNK == 4)
          *(global uint2 *)p = bits.lo;
        else if (CHUNK == 2)
          *(global uint *)p = bits.x;
        else
          *(global ushort *)p = bits.x;
      }
    }
  }
}
)";

// A split input's head counts in this unit, so that it reaches far beyond the largest half.
constexpr int kHeadUnit = 4096;
constexpr size_t kWarps = 4, kMostUnrolledSteps = 8;

double halfOf(double value) { return ir::decodeHalf(ir::encodeHalf(value)); }

// What is known of a step's values.
struct Values {
  double low = -INFINITY, high = INFINITY;
  bool areHalves = false;
};

Values valuesOf(const Convolution &convolution, const Step &step,
                const std::vector<Values> &earlier) {
  if (step.kind == Step::Number)
    return {step.number, step.number, halfOf(step.number) == step.number};
  if (step.kind == Step::Channel) {
    const Source &source = convolution.sources[step.index / 4];
    return {.areHalves =
                !source.isEnlarged && holdsHalves(*convolution.images[source.texel.image].format)};
  }
  const Values &a = earlier[step.operands[0]], &b = earlier[step.operands[1]],
               &c = earlier[step.operands[2]];
  switch (step.op) {
  case Op::Neg:
  case Op::Abs:
    return {.areHalves = a.areHalves};
  case Op::Min:
    return {std::min(a.low, b.low), std::min(a.high, b.high), a.areHalves && b.areHalves};
  case Op::Max:
    return {std::max(a.low, b.low), std::max(a.high, b.high), a.areHalves && b.areHalves};
  case Op::Select:
    return {.areHalves = b.areHalves && c.areHalves};
  case Op::Mul:
    return b.low == b.high && b.low > 0 ? Values{a.low * b.low, a.high * b.low} : Values{};
  case Op::RoundEven: // halves hold every integer up to this
    return {.areHalves = std::max(-a.low, a.high) <= 2048};
  default:
    return {.areHalves = step.op == Op::FloatToHalf};
  }
}

// Says which inputs need splitting. Gives nothing if an output's formula reads one of those.
std::optional<std::vector<bool>> splitInputs(const Convolution &convolution) {
  std::vector<bool> isSplit;
  for (const Formula &formula : convolution.inputs) {
    std::vector<Values> values;
    for (const Step &step : formula)
      values.push_back(valuesOf(convolution, step, values));
    isSplit.push_back(!values.back().areHalves);
  }
  for (const Output &output : convolution.outputs)
    for (const Step &step : output.formula)
      if (step.kind == Step::Input && isSplit[step.index])
        return std::nullopt;
  return isSplit;
}

class TensorWriter {
public:
  TensorWriter(const Convolution &convolution, const std::vector<bool> &isSplit)
      : it_(convolution), tiling_(convolution, isSplit),
        steps_(llvm::divideCeil(tiling_.columns.size(), 4)),
        groups_(it_.outputs.size() <= 8        ? 1
                : it_.outputs.size() % 32 == 0 ? 4
                                               : 2),
        blocks_(llvm::divideCeil(it_.outputs.size(), 8 * groups_)) {
    // A power of two keeps an output's weights within a half's range, and their remainders clear
    // of its subnormals.
    scales_.assign(8 * groups_ * blocks_, 1);
    for (size_t output = 0; output < it_.outputs.size(); ++output) {
      const std::vector<Weight> &weights = it_.outputs[output].weights;
      double largest = 0x1p-40;
      for (const Weight &weight : weights)
        largest =
            std::max(largest, std::abs(weight.value) * (isSplit[weight.input] ? kHeadUnit : 1.0));
      const bool hasHeads = llvm::any_of(weights, [&](Weight it) { return isSplit[it.input]; });
      if (!weights.empty() && (largest < (hasHeads ? 0x1p4 : 0x1p-8) || largest > 0x1p15))
        scales_[output] = std::ldexp(1.0, 13 - std::ilogb(largest));
      for (const Weight &weight : weights)
        if (const double value = scales_[output] * weight.value; halfOf(value) != value)
          parts_ = 2;
    }
  }

  // The four columns of a step start in different banks of the local memory.
  int planeSizeOf(Pair tile) const {
    const Pair window = tiling_.window(tile);
    return int(
        llvm::alignTo(window[0] * window[1], 16, 16 / std::min<size_t>(tiling_.planes.size(), 4)));
  }
  uint64_t bytesOf(Pair tile) const { return 8 * tiling_.planes.size() * planeSizeOf(tile); }

  // Per pixel, as measured on an H200. A tile loads its border too. A large one lets few groups
  // share a multiprocessor, and a narrow one leaves each warp little to do.
  double costOf(Pair tile) const {
    const Pair window = tiling_.window(tile);
    return 1.0 * window[0] * window[1] / (tile[0] * tile[1]) *
           (bytesOf(tile) > 24 << 10 ? 1.15 : 1) * (tile[0] < 32 ? 1.2 : 1);
  }

  Kernel write(Pair tile, const Machine &machine) const {
    const size_t strips = tile[0] / 16 * tile[1];
    const size_t warps = std::min<size_t>(kWarps, strips);
    // More sums than these would take so many registers that few warps could run.
    const size_t rows = std::min<size_t>({strips / warps, groups_ == 1 ? 8U : 4U, size_t(tile[1])});
    Kernel kernel = {.method = Method::TensorCores,
                     .imageCount = it_.images.size(),
                     .tile = tile,
                     .groupSize = 32 * warps};
    std::vector<uint32_t> &data = kernel.data;
    for (const auto [dx, plane] : tiling_.columns)
      data.push_back(plane * planeSizeOf(tile) + dx + tiling_.radius[0]);
    data.resize(4 * steps_, uint32_t(data.back()));
    std::vector<std::vector<uint32_t>> words;
    const std::string finishing = tiling_.finishing(words);
    for (size_t index = 0; index < 8 * groups_ * blocks_; ++index) {
      const size_t output = std::min(index, words.size() - 1);
      data.push_back(std::bit_cast<uint32_t>(float(it_.outputs[output].bias * scales_[output])));
      data.push_back(std::bit_cast<uint32_t>(float(1 / scales_[output])));
      llvm::append_range(data, words[output]);
    }
    const size_t weightsStart = data.size();
    for (size_t block = 0; block < blocks_; ++block)
      for (size_t step = 0; step < steps_; ++step)
        for (const int dy : tiling_.rows)
          for (size_t index = 0; index < parts_ * groups_; ++index)
            appendWeights(data, block, index % groups_, step, dy, index >= groups_);
    kernel.source = spell(
        prelude(kernel.imageCount, 1, opsOf(it_)), defines({{"HEAD_UNIT", kHeadUnit}}),
        kTensorTypes,
        tiling_.loading(tile, planeSizeOf(tile), kernel.groupSize, true, machine.hasAlignedRows),
        finishing, tiling_.placing(2 * groups_, machine.hasAlignedRows),
        defines({{"ROWS", rows},
                 {"GROUPS", groups_},
                 {"BLOCKS", blocks_},
                 {"STEPS", steps_},
                 {"PARTS", parts_},
                 {"IS_SCALED", llvm::any_of(scales_, [](double it) { return it != 1; })},
                 {"WEIGHTS", weightsStart},
                 {"BLOCK_WORDS", (data.size() - weightsStart) / blocks_}}),
        "#define STEPWISE ", steps_ <= kMostUnrolledSteps ? "UNROLLED" : "ROLLED", kTensorSource);
    return kernel;
  }

private:
  // Appends the operand B of one `mma`, lane by lane.
  void appendWeights(std::vector<uint32_t> &data, size_t block, size_t group, size_t step, int dy,
                     bool isRemainder) const {
    for (size_t lane = 0; lane < 32; ++lane) {
      const size_t quad = lane / 4, column = 4 * step + lane % 4;
      const size_t output = ((4 * block + quad / 2) * groups_ + group) * 2 + quad % 2;
      const auto bitsAt = [&](unsigned slot) -> uint32_t {
        if (column >= tiling_.columns.size())
          return 0;
        const Column it = tiling_.columns[column];
        const double weight = scales_[output] * tiling_.weight(output, it, slot, dy) *
                              (tiling_.planes[it.plane][slot].part == Slot::Head ? kHeadUnit : 1);
        return ir::encodeHalf(isRemainder ? weight - halfOf(weight) : weight);
      };
      data.insert(data.end(), {bitsAt(0) | bitsAt(1) << 16, bitsAt(2) | bitsAt(3) << 16});
    }
  }

  const Convolution &it_;
  const Tiling tiling_;
  const size_t steps_, groups_, blocks_;
  size_t parts_ = 1;
  std::vector<double> scales_; // for each output
};

} // namespace

std::optional<Kernel> tensorKernel(const Convolution &convolution, const Machine &machine) {
  const std::optional<std::vector<bool>> isSplit = splitInputs(convolution);
  if (!isSplit || !llvm::all_of(convolution.targets, [&](const Texel &target) {
        return holdsHalves(*convolution.images[target.image].format);
      }))
    return std::nullopt;
  const TensorWriter writer(convolution, *isSplit);
  constexpr Pair kTiles[] = {{32, 16}, {32, 8}, {32, 4}, {16, 4}};
  const auto costOf = [&](Pair tile) {
    return writer.bytesOf(tile) > machine.localBytes ? INFINITY : writer.costOf(tile);
  };
  const Pair tile = std::ranges::min(kTiles, {}, costOf);
  return std::isinf(costOf(tile)) ? std::nullopt : std::optional(writer.write(tile, machine));
}

} // namespace glslcl::opencl::conv
