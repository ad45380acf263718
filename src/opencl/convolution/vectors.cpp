// The kernel for a CPU. Building is most of what a user of a CPU waits for, so one kernel serves
// every layer of every network, and a table tells it what to do.
//
// A work-item goes down a tile. It keeps the last few rows of each input as floats in a ring, and
// computes a row of sums with a vector of neighbouring pixels in each register. Formulas run one
// operation at a time over a whole row, so interpreting them costs little.
#include "opencl/convolution/methods.h"

#include <llvm/Support/MathExtras.h>

#include <bit>
#include <map>

namespace glslcl::opencl::conv {

using ir::Op;

namespace {

constexpr const char *kVectorSource = R"(
// Without the second attribute, Clang splits each 512-bit vector in two and runs out of registers.
#if __clang_major__ >= 7
#define APART static __attribute__((noinline, min_vector_width(32 * WIDTH)))
#else
#define APART static
#endif

typedef real __attribute__((aligned(4))) loose;
typedef float8 __attribute__((aligned(4))) loose8;

// An operand is a place in the scratch memory, counted in floats, above a Kind in its low bits.
enum Kind { ROW, CONSTANT, IN_RING };
#define PLACE(operand) (((operand) & IN_RING ? ring : scratch) + ((operand) >> 2))
#define STEP(operand) ((operand) & CONSTANT ? 0 : WIDTH)

typedef struct { int image, format, strideX, strideY, phaseX, phaseY, isZero, isEnlarged, rows[4]; } Texel;
typedef struct { int op, result, a, b, c; } Instruction;
typedef struct { int first, count; } List;
typedef struct {
  int tileWidth, tileHeight, radiusX, radiusY, pitch, ringStart, ringRow, outputs;
  List constants, sources, before, taps, weights, after, targets;
} Table;
#define ITEMS(T, list) ((global const T *)((global const int *)table + table->list.first))

APART void interpret(global const Instruction *it, int count,
                                                local float *scratch, local float *ring, int width) {
  for (; count > 0; --count, ++it) {
    local float *result = PLACE(it->result), *a = PLACE(it->a), *b = PLACE(it->b), *c = PLACE(it->c);
    int stepA = STEP(it->a), stepB = STEP(it->b), stepC = STEP(it->c);
#define CASE(number, function) \
  case number: \
    ROLLED (int x = 0; x < width; x += WIDTH, a += stepA, b += stepB, c += stepC) \
      *(local loose *)(result + x) = function(*(local loose *)a, *(local loose *)b, *(local loose *)c); \
    break;
    switch (it->op) { CASES }
  }
}

// Turns texels into channels or back, in each half of the vectors.
INLINE void transpose(float8 *v) {
#define LOW(a, b) ((float16)(a, b)).s08194c5d
#define HIGH(a, b) ((float16)(a, b)).s2a3b6e7f
  float8 a = LOW(v[0], v[2]), b = LOW(v[1], v[3]), c = HIGH(v[0], v[2]), d = HIGH(v[1], v[3]);
  v[0] = LOW(a, b), v[1] = HIGH(a, b), v[2] = LOW(c, d), v[3] = HIGH(c, d);
}

APART void load_row(global const uchar *p, Image image, Texel it,
                                               local float *scratch, local float *ring, int left,
                                               int y, int count, int width, int height) {
  local float *r = PLACE(it.rows[0]), *g = PLACE(it.rows[1]), *b = PLACE(it.rows[2]), *a = PLACE(it.rows[3]);
  int nearestY = BOUNDED(y, 0, height - 1), step = it.strideX * TEXEL_BYTES(it.format);
  global const uchar *row = p + (ulong)(nearestY * it.strideY + it.phaseY) * image.pitch +
                            it.phaseX * TEXEL_BYTES(it.format);
  bool isBlank = it.isZero && y != nearestY;
  bool isQuick = it.format == RGBA16F && !it.isEnlarged && !isBlank;
  ROLLED (int i = 0; i < count;) {
    int x = left + i;
    if (isQuick && x >= 0 && x + 8 <= width) {
      global const uchar *q = row + x * step;
      float8 v[4];
      UNROLLED (int n = 0; n < 4; ++n)
        v[n] = from_halves8(as_ushort8((ulong2)(*(global const ulong *)(q + n * step),
                                                *(global const ulong *)(q + (n + 4) * step))));
      transpose(v);
      *(local loose8 *)(r + i) = v[0], *(local loose8 *)(g + i) = v[1];
      *(local loose8 *)(b + i) = v[2], *(local loose8 *)(a + i) = v[3];
      i += 8;
      continue;
    }
    int nearestX = BOUNDED(x, 0, width - 1);
    float4 texel = 0;
    if (it.isEnlarged)
      texel = load_enlarged(p, it.format, image, nearestX, nearestY, width, height);
    else if (!isBlank && !(it.isZero && x != nearestX))
      texel = load_texel(row + nearestX * step, it.format);
    r[i] = texel.x, g[i] = texel.y, b[i] = texel.z, a[i] = texel.w;
    ++i;
  }
}

APART void store_row(global uchar *p, Image image, Texel it,
                                                local float *scratch, int left, int y, int count) {
  local float *ring = scratch;
  local float *r = PLACE(it.rows[0]), *g = PLACE(it.rows[1]), *b = PLACE(it.rows[2]), *a = PLACE(it.rows[3]);
  int step = it.strideX * TEXEL_BYTES(it.format), i = 0;
  p += (ulong)(y * it.strideY + it.phaseY) * image.pitch + left * step + it.phaseX * TEXEL_BYTES(it.format);
  ROLLED (; it.format == RGBA16F && i + 8 <= count; i += 8, p += 8 * step) {
    float8 v[4] = {*(local loose8 *)(r + i), *(local loose8 *)(g + i), *(local loose8 *)(b + i),
                   *(local loose8 *)(a + i)};
    transpose(v);
    UNROLLED (int n = 0; n < 4; ++n) {
      ulong2 texels = as_ulong2(to_halves8(FITTED(v[n])));
      *(global ulong *)(p + n * step) = texels.x, *(global ulong *)(p + (n + 4) * step) = texels.y;
    }
  }
  ROLLED (; i < count; ++i, p += step)
    store_texel(p, it.format, (float4)(r[i], g[i], b[i], a[i]));
}

// Computes N outputs for three vectors of pixels, which about fills the registers. `taps` has, for
// each row of the window, a count and then that many places. Returns the next block's weights.
#define MULTIPLY(N) \
  INLINE global const float *multiply##N(global const float *weights, global const int *taps, \
                                         local float *const *rows, int rowCount, int x, \
                                         local float *sums, int pitch) { \
    real u[N], v[N], w[N]; \
    UNROLLED (int n = 0; n < N; ++n) \
      u[n] = v[n] = w[n] = weights[n]; \
    weights += N; \
    ROLLED (int dy = 0; dy < rowCount; ++dy) { \
      local const float *row = rows[dy] + x; \
      global const int *end = taps + *taps + 1; \
      ROLLED (++taps; taps != end; ++taps, weights += N) { \
        local const loose *p = (local const loose *)(row + *taps); \
        real first = p[0], second = p[1], third = p[2]; \
        UNROLLED (int n = 0; n < N; ++n) \
          u[n] += first * weights[n], v[n] += second * weights[n], w[n] += third * weights[n]; \
      } \
    } \
    UNROLLED (int n = 0; n < N; ++n) { \
      local loose *p = (local loose *)(sums + n * pitch + x); \
      p[0] = u[n], p[1] = v[n], p[2] = w[n]; \
    } \
    return weights; \
  }
MULTIPLY(4) MULTIPLY(8)

APART void sum_strip(global const Table *table, local float *const *rows, local float *sums, int x) {
  int rowCount = 2 * table->radiusY + 1, pitch = table->pitch, outputs = table->outputs, n = 0;
  global const int *taps = ITEMS(int, taps);
  global const float *weights = ITEMS(float, weights);
  ROLLED (; WIDTH == 16 && n + 8 <= outputs; n += 8)
    weights = multiply8(weights, taps, rows, rowCount, x, sums + n * pitch, pitch);
  ROLLED (; n < outputs; n += 4)
    weights = multiply4(weights, taps, rows, rowCount, x, sums + n * pitch, pitch);
}

// Asks for a strip's texels, so that they arrive while sums are computed. PoCL ignores prefetch().
APART void fetch_ahead(global const Texel *it, int count, global uchar *const *images,
                       const Image *layouts, int x, int y) {
#ifdef POCL_DEVICE_ADDRESS_BITS
  ROLLED (; count > 0; --count, ++it) {
    int step = it->strideX * TEXEL_BYTES(it->format);
    size_t start = (size_t)images[it->image] + layouts[it->image].offset + (x + it->phaseX) * step +
                   (ulong)(y * it->strideY + it->phaseY) * layouts[it->image].pitch;
    ROLLED (int at = 0; it->phaseX % it->strideX == 0 && at < 3 * WIDTH * step; at += 64)
      __builtin_prefetch((const void *)(start + at), 0, 2);
  }
#endif
}

kernel __attribute__((reqd_work_group_size(1, 1, 1)))
void convolve(Launch launch, global const Table *table, IMAGE_PARAMETERS, local real *memory) {
  global uchar *images[] = {IMAGE_ARGUMENTS};
  local float *scratch = (local float *)memory, *rows[2 * MAX_RADIUS + 1];
  int left = get_group_id(0) * table->tileWidth, top = get_group_id(1) * table->tileHeight;
  int count = BOUNDED(launch.width - left, 0, table->tileWidth);
  int bottom = BOUNDED(top + table->tileHeight, 0, launch.height);
  int radiusX = table->radiusX, radiusY = table->radiusY, last = 2 * radiusY;
  ROLLED (int i = 0; i < table->ringStart / WIDTH; ++i) // stale numbers could be slow ones
    memory[i] = 0;
  ROLLED (int i = 0; i < table->constants.count; ++i)
    memory[table->ringStart / WIDTH - 1 - i] = ITEMS(float, constants)[i];
  ROLLED (int y = top - last; y < bottom; ++y) {
    ROLLED (int dy = 0; dy <= last; ++dy)
      rows[dy] = scratch + table->ringStart + (y - top + last + 1 + dy) % (last + 1) * table->ringRow;
    ROLLED (int i = 0; i < table->sources.count; ++i) {
      Texel it = ITEMS(Texel, sources)[i];
      load_row(images[it.image] + launch.images[it.image].offset, launch.images[it.image], it, scratch,
               rows[last], left - radiusX, y + radiusY, count + 2 * radiusX, launch.width, launch.height);
    }
    interpret(ITEMS(Instruction, before), table->before.count, scratch, rows[last], count + 2 * radiusX);
    if (y < top)
      continue;
    ROLLED (int x = 0; x < count; x += 3 * WIDTH) {
      fetch_ahead(ITEMS(Texel, sources), table->sources.count, images, launch.images, left + x, y + radiusY + 1);
      fetch_ahead(ITEMS(Texel, targets), table->targets.count, images, launch.images, left + x, y);
      sum_strip(table, rows, scratch, x);
    }
    interpret(ITEMS(Instruction, after), table->after.count, scratch, rows[radiusY] + radiusX, count);
    ROLLED (int i = 0; i < table->targets.count; ++i) {
      Texel it = ITEMS(Texel, targets)[i];
      store_row(images[it.image] + launch.images[it.image].offset, launch.images[it.image], it, scratch,
                left, y, count);
    }
  }
}
)";

// Every kernel has these, so that most networks share one. The others are slow to build.
constexpr Op kUsualOps[] = {Op::Add, Op::Sub, Op::Mul, Op::Neg,    Op::Min,
                            Op::Max, Op::Lt,  Op::Le,  Op::Select, Op::FloatToHalf};
constexpr int kTileRows = 24;
constexpr int kStripWidth = 48; // three of the widest vectors

// The scratch memory holds a row for each sum, temporary rows, the constants (last first), and the
// ring.
class TableWriter {
public:
  TableWriter(const Convolution &convolution, int width, int tileWidth)
      : it_(convolution), width_(width), tileWidth_(tileWidth), pitch_(tileWidth + 32 + 16),
        sumCount_(int(llvm::alignTo(convolution.outputs.size(), 4))) {
    size_t steps = 0;
    const auto note = [&](const Formula &formula) {
      steps = std::max(steps, formula.size());
      for (const Step &step : formula)
        if (step.kind == Step::Number)
          intern(constants_, std::bit_cast<uint32_t>(step.number));
    };
    llvm::for_each(it_.inputs, note);
    for (const Output &output : it_.outputs)
      note(output.formula);
    firstTemporary_ = sumCount_ + int(4 * it_.sources.size());
    ringStart_ = (firstTemporary_ + int(steps)) * pitch_ + int(constants_.size()) * width;
  }

  size_t scratchBytes() const {
    return 4 * (ringStart_ + (2 * it_.radius()[1] + 1) * it_.inputs.size() * pitch_);
  }

  std::vector<uint32_t> write() {
    const Pair radius = it_.radius();
    Words table;
    append(table, {tileWidth_, kTileRows, radius[0], radius[1], pitch_, ringStart_,
                   int(it_.inputs.size()) * pitch_, sumCount_});
    Words sources, before, after, targets;
    for (unsigned index = 0; index < it_.sources.size(); ++index) {
      const Source &source = it_.sources[index];
      appendTexel(sources, source,
                  [&](unsigned channel) { return channelRow(4 * index + channel); });
    }
    for (unsigned input = 0; input < it_.inputs.size(); ++input)
      compile(before, it_.inputs[input], inRing(input));
    for (unsigned output = 0; output < it_.outputs.size(); ++output)
      compile(after, it_.outputs[output].formula, row(int(output)));
    unsigned first = 0;
    for (const Texel &target : it_.targets) {
      const unsigned channels = it_.images[target.image].format->channels();
      appendTexel(targets, {target},
                  [&](unsigned channel) { return row(int(first + channel % channels)); });
      first += channels;
    }
    const auto [taps, weights] = multiplications();
    const std::pair<const Words &, size_t> lists[] = {{constants_, 1}, {sources, 12}, {before, 5},
                                                      {taps, 1},       {weights, 1},  {after, 5},
                                                      {targets, 12}};
    size_t start = table.size() + 2 * std::size(lists);
    for (const auto &[words, each] : lists) {
      append(table, {int(start), int(words.size() / each)});
      start += words.size();
    }
    for (const auto &[words, each] : lists)
      llvm::append_range(table, words);
    return table;
  }

private:
  using Words = std::vector<uint32_t>;

  static void append(Words &words, std::initializer_list<int> more) {
    llvm::append_range(words, more);
  }
  int row(int index) const { return index * pitch_ << 2; }
  int inRing(unsigned input) const { return row(int(input)) | 2; }

  // A channel that is an input as it stands is loaded straight into the ring.
  int channelRow(unsigned channel) const {
    const auto input = llvm::find(it_.inputs, Formula{{.kind = Step::Channel, .index = channel}});
    return input == it_.inputs.end() ? row(sumCount_ + int(channel))
                                     : inRing(input - it_.inputs.begin());
  }

  void appendTexel(Words &words, const Source &source,
                   llvm::function_ref<int(unsigned)> rowOf) const {
    const auto &[image, stride, phase, block] = source.texel;
    append(words,
           {int(image), int(codeOf(*it_.images[image].format)), stride[0], stride[1],
            phase[0] + block[0] * it_.size[0], phase[1] + block[1] * it_.size[1],
            source.edge == Edge::Zero, source.isEnlarged, rowOf(0), rowOf(1), rowOf(2), rowOf(3)});
  }

  // An output's row holds its sum until the last step replaces it.
  void compile(Words &code, const Formula &formula, int result) {
    std::vector<int> places;
    for (const Step &step : formula) {
      int place = result;
      if (step.kind == Step::Number) {
        const int index = int(intern(constants_, std::bit_cast<uint32_t>(step.number)));
        place = (ringStart_ - (index + 1) * width_) << 2 | 1;
      } else if (step.kind == Step::Channel || step.kind == Step::Input) {
        place = step.kind == Step::Input ? inRing(step.index) : channelRow(step.index);
      } else if (step.kind == Step::Operation) {
        place = &step == &formula.back() ? result : row(firstTemporary_ + int(places.size()));
        append(code, {int(step.op), place, places[step.operands[0]], places[step.operands[1]],
                      places[step.operands[2]]});
      }
      places.push_back(place);
    }
    if (places.back() != result) // the larger of a value and itself is a copy
      append(code, {int(Op::Max), result, places.back(), places.back(), places.back()});
  }

  std::pair<Words, Words> multiplications() const {
    const Pair radius = it_.radius();
    std::map<std::tuple<int, unsigned, int>, std::vector<float>> columns; // by dy, input and dx
    for (size_t output = 0; output < it_.outputs.size(); ++output)
      for (const Weight &weight : it_.outputs[output].weights) {
        std::vector<float> &column = columns[{weight.offset[1], weight.input, weight.offset[0]}];
        column.resize(sumCount_);
        column[output] = weight.value;
      }
    Words taps, weights;
    for (int wanted = -radius[1]; wanted <= radius[1]; ++wanted) {
      const size_t count = taps.size();
      taps.push_back(0);
      for (const auto &[dy, input, dx] : llvm::make_first_range(columns))
        if (dy == wanted)
          taps.push_back(input * pitch_ + dx + radius[0]);
      taps[count] = taps.size() - count - 1;
    }
    for (size_t first = 0, block = 0; first < size_t(sumCount_); first += block) {
      block = width_ == 16 && first + 8 <= size_t(sumCount_) ? 8 : 4;
      for (size_t output = first; output < first + block; ++output)
        weights.push_back(
            std::bit_cast<uint32_t>(output < it_.outputs.size() ? it_.outputs[output].bias : 0));
      for (const auto &[tap, column] : columns)
        for (size_t output = first; output < first + block; ++output)
          weights.push_back(std::bit_cast<uint32_t>(column[output]));
    }
    return {taps, weights};
  }

  const Convolution &it_;
  const int width_, tileWidth_, pitch_, sumCount_;
  int firstTemporary_ = 0, ringStart_ = 0;
  Words constants_;
};

} // namespace

std::optional<Kernel> vectorKernel(const Convolution &convolution, const Machine &machine) {
  const int width = machine.vectorWidth >= 16 ? 16 : 8;
  std::set<Op> ops = opsOf(convolution);
  ops.insert(std::begin(kUsualOps), std::end(kUsualOps));
  std::string cases = "#define CASES";
  for (const Op op : ops)
    cases += spell(" CASE(", int(op), ", do_", ir::info(op).mnemonic, ")");
  // Wide tiles suit the prefetcher, for as long as their rows stay in the second-level cache.
  const uint64_t room = std::min<uint64_t>(machine.localBytes, 192 << 10);
  for (const int strips : {8, 4, 2, 1}) {
    TableWriter writer(convolution, width, strips * kStripWidth);
    if (writer.scratchBytes() <= (strips > 1 ? room : machine.localBytes))
      return Kernel{Method::Vectors,
                    spell(prelude(kMaxImages, width, ops), defines({{"MAX_RADIUS", kMaxRadius}}),
                          cases, kVectorSource),
                    writer.write(),
                    kMaxImages,
                    writer.scratchBytes(),
                    {strips * kStripWidth, kTileRows}};
  }
  return std::nullopt;
}

} // namespace glslcl::opencl::conv
