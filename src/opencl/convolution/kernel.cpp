// Chooses a method, and writes what every kernel starts with.
#include "opencl/convolution/methods.h"

namespace glslcl::opencl::conv {
namespace {

// The conversions are those of lower/texel.cpp. PoCL's library converts halves slowly.
constexpr const char *kTexelAccess = R"(
typedef struct { ulong offset; uint pitch; int width, height, unused; } Image;
typedef struct { int width, height; Image images[IMAGES]; } Launch;

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll") for
#define ROLLED _Pragma("unroll 1") for
#define CHANNELS(format) ((format) & 7)
#define CHANNEL_BYTES(format) ((format) >> 3 & 7)
#define IS_FLOAT(format) ((format) >> 6)
#define TEXEL_BYTES(format) (CHANNELS(format) * CHANNEL_BYTES(format))
#define RGBA16F (4 | 2 << 3 | 1 << 6)

#if defined(POCL_DEVICE_ADDRESS_BITS) && (defined(__F16C__) || defined(__aarch64__))
#define HALVES(N) \
  typedef __fp16 halves##N __attribute__((ext_vector_type(N))); \
  INLINE float##N from_halves##N(ushort##N h) { \
    return __builtin_convertvector(__builtin_astype(h, halves##N), float##N); \
  } \
  INLINE ushort##N to_halves##N(float##N x) { \
    return as_ushort##N(__builtin_convertvector(x, halves##N)); \
  }
#else
#define HALVES(N) \
  INLINE float##N from_halves##N(ushort##N h) { return vload_half##N(0, (const half *)&h); } \
  INLINE ushort##N to_halves##N(float##N x) { \
    ushort##N h; \
    vstore_half##N##_rte(x, 0, (half *)&h); \
    return h; \
  }
#endif
HALVES(4) HALVES(8)

#define BOUNDED(x, low, high) ((x) > (low) ? (x) < (high) ? (x) : (high) : (low))
// A finite value stays finite as a half.
#define FITTED(x) ((x) > 65504.0f & (x) < INFINITY ? 65504.0f : \
                   (x) < -65504.0f & (x) > -INFINITY ? -65504.0f : (x))

INLINE float4 load_texel(global const uchar *p, int format) {
  if (format == RGBA16F)
    return from_halves4(*(global const ushort4 *)p);
  uint c[4];
  UNROLLED (int i = 0; i < 4; ++i)
    c[i] = i >= CHANNELS(format)        ? 0
           : CHANNEL_BYTES(format) == 1 ? p[i]
           : CHANNEL_BYTES(format) == 2 ? ((global const ushort *)p)[i]
                                        : ((global const uint *)p)[i];
  if (!IS_FLOAT(format))
    return (float4)(c[0], c[1], c[2], c[3]) * (CHANNEL_BYTES(format) == 1 ? 1.0f / 255 : 1.0f / 65535);
  return CHANNEL_BYTES(format) == 2 ? from_halves4((ushort4)(c[0], c[1], c[2], c[3]))
                                    : as_float4((uint4)(c[0], c[1], c[2], c[3]));
}

INLINE void store_texel(global uchar *p, int format, float4 x) {
  uint4 bits = as_uint4(x);
  if (!IS_FLOAT(format)) { // adding 1.5 * 2^23 leaves the nearest integer in the low bits
    float4 scaled = BOUNDED(x, 0.0f, 1.0f) * (CHANNEL_BYTES(format) == 1 ? 255.0f : 65535.0f);
    bits = as_uint4(scaled + 12582912.0f);
  } else if (CHANNEL_BYTES(format) == 2) {
    ushort4 h = to_halves4(FITTED(x));
    bits = (uint4)(h.x, h.y, h.z, h.w);
    if (format == RGBA16F) {
      *(global ushort4 *)p = h;
      return;
    }
  }
  uint c[4] = {bits.x, bits.y, bits.z, bits.w};
  UNROLLED (int i = 0; i < 4; ++i)
    if (i >= CHANNELS(format))
      return;
    else if (CHANNEL_BYTES(format) == 1)
      p[i] = c[i];
    else if (CHANNEL_BYTES(format) == 2)
      ((global ushort *)p)[i] = c[i];
    else
      ((global uint *)p)[i] = c[i];
}

// Filters `image` bilinearly, for the pixel (x, y) of a larger picture.
INLINE float4 load_enlarged(global const uchar *p, int format, Image image, int x, int y, int width,
                            int height) {
  float u = (x + 0.5f) * image.width / width - 0.5f, v = (y + 0.5f) * image.height / height - 0.5f;
  u = BOUNDED(u, 0.0f, image.width - 1.0f), v = BOUNDED(v, 0.0f, image.height - 1.0f);
  int left = u, top = v;
  int across = left + 1 < image.width ? TEXEL_BYTES(format) : 0;
  uint down = top + 1 < image.height ? image.pitch : 0;
  p += (ulong)top * image.pitch + left * TEXEL_BYTES(format);
  float4 rows[2];
  UNROLLED (int i = 0; i < 2; ++i) {
    float4 first = load_texel(p + i * down, format);
    rows[i] = first + (load_texel(p + i * down + across, format) - first) * (u - left);
  }
  return rows[0] + (rows[1] - rows[0]) * (v - top);
}

#if WIDTH == 1
typedef float real;
#define lesser fmin
#define greater fmax
#define halved(x) from_halves4(to_halves4((float4)(x))).s0
#else // CPU drivers compile operators to single instructions, but not library calls
#define lesser(a, b) (b != b | a < b ? a : b)
#define greater(a, b) (b != b | a > b ? a : b)
#if WIDTH == 8
typedef float8 real;
#define halved(x) from_halves8(to_halves8(x))
#else
typedef float16 real;
#define halved(x) (real)(from_halves8(to_halves8(x.lo)), from_halves8(to_halves8(x.hi)))
#endif
#endif
)";

} // namespace

std::string_view nameOf(Method method) {
  constexpr std::string_view kNames[] = {"in vectors", "on tensor cores", "in tiles"};
  return kNames[size_t(method)];
}

bool holdsHalves(const ir::Format &format) {
  return format.encoding == ir::Encoding::Float && format.bits[0] == 16;
}

uint32_t codeOf(const ir::Format &format) {
  return format.channels() | format.bits[0] / 8 << 3 |
         uint32_t{format.encoding == ir::Encoding::Float} << 6;
}

std::string defines(Constants constants) {
  std::string text;
  for (const auto &[name, value] : constants)
    text += spell("#define ", name, " ", value, "\n");
  return text;
}

std::set<ir::Op> opsOf(const Convolution &convolution) {
  std::set<ir::Op> ops;
  const auto note = [&](const Formula &formula) {
    for (const Step &step : formula)
      if (step.kind == Step::Operation)
        ops.insert(step.op);
  };
  llvm::for_each(convolution.inputs, note);
  for (const Output &output : convolution.outputs)
    note(output.formula);
  return ops;
}

std::string prelude(size_t imageCount, unsigned width, const std::set<ir::Op> &ops) {
  std::string parameters, arguments, functions;
  for (size_t image = 0; image < imageCount; ++image) {
    parameters += spell(image ? ", " : "", "global uchar *image", image);
    arguments += spell(image ? ", " : "", "image", image);
  }
  for (const ir::Op op : ops)
    functions += spell("INLINE real do_", ir::info(op).mnemonic,
                       "(real a, real b, real c) { return ", spellingOf(op), "; }\n");
  return spell(defines({{"IMAGES", imageCount}, {"WIDTH", width}}), "#define IMAGE_PARAMETERS ",
               parameters, "\n#define IMAGE_ARGUMENTS ", arguments, kTexelAccess, functions);
}

std::optional<Kernel> makeKernel(const Convolution &convolution, const Machine &machine) {
  std::optional<Kernel> kernel;
  if (machine.best != Method::Tiles)
    kernel = (machine.best == Method::Vectors ? vectorKernel : tensorKernel)(convolution, machine);
  return kernel ? kernel : tileKernel(convolution, machine);
}

} // namespace glslcl::opencl::conv
