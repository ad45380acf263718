// OpenCL C helpers for operations that PoCL's library does slowly on x86. Each also has a portable
// form for other devices.
#pragma once

// clang-format off
#define GLSLCL_ON_POCL_WITH(FEATURE) "#if defined(POCL_DEVICE_ADDRESS_BITS) && " FEATURE "\n"

// A copy at each use is most of the build time of a kernel that samples much.
#define GLSLCL_INLINED_UNLESS_BRIEF \
  "#ifdef GLSLCL_BRIEF\nstatic __attribute__((noinline))\n" \
  "#else\nstatic inline __attribute__((always_inline))\n#endif\n"

#define GLSLCL_FROM_HALF \
  "static $T $F($U bits) {\n  ushort$N h = convert_ushort$N(bits);\n" \
  "  return vload_half$N(0, (const half *)&h);\n}"
#define GLSLCL_TO_HALF \
  "static $T $F(float$N x) {\n  ushort$N h;\n" \
  "  vstore_half$N_rte(x, 0, (half *)&h);\n  return convert_$T(h);\n}"

#define GLSLCL_HALVES(COUNT) \
  "  typedef __fp16 halves __attribute__((ext_vector_type(" COUNT ")));\n"

// Taking the larger of x and x keeps LLVM from comparing the halves themselves, which it does one
// at a time. An empty `asm` would cost less, but any `asm` crashes PoCL 5 in a kernel with
// barriers.
#define GLSLCL_FROM_HALVES \
  GLSLCL_ON_POCL_WITH("defined(__F16C__) && $N >= 4") \
  "static $T $F($U bits) {\n" GLSLCL_HALVES("$N") \
  "  $T x = __builtin_convertvector(\n" \
  "      __builtin_astype(__builtin_convertvector(bits, ushort$N), halves), $T);\n" \
  "#if $N == 16 && defined(__AVX512F__)\n  return as_$T(__builtin_ia32_maxps512(x, x, 4));\n" \
  "#elif $N == 16\n  return ($T)(as_float8(__builtin_ia32_maxps256(x.lo, x.lo)),\n" \
  "              as_float8(__builtin_ia32_maxps256(x.hi, x.hi)));\n" \
  "#elif $N == 8\n  return as_$T(__builtin_ia32_maxps256(x, x));\n" \
  "#else\n  return as_$T(__builtin_ia32_maxps(x, x));\n#endif\n}\n" \
  "#else\n" GLSLCL_FROM_HALF "\n#endif"
#define GLSLCL_FROM_ONE_HALF \
  GLSLCL_ON_POCL_WITH("defined(__F16C__)") \
  "static float $F(uint bits) {\n" GLSLCL_HALVES("4") \
  "  float4 x = __builtin_convertvector(__builtin_astype((ushort4)bits, halves), float4);\n" \
  "  return as_float4(__builtin_ia32_maxps(x, x)).x;\n}\n" \
  "#else\n" GLSLCL_FROM_HALF "\n#endif"
#define GLSLCL_TO_HALVES \
  GLSLCL_ON_POCL_WITH("defined(__F16C__) && $N >= 4") \
  "static $T $F(float$N x) {\n" GLSLCL_HALVES("$N") \
  "  return __builtin_convertvector(as_ushort$N(__builtin_convertvector(x, halves)), $T);\n}\n" \
  "#else\n" GLSLCL_TO_HALF "\n#endif"
#define GLSLCL_TO_ONE_HALF \
  GLSLCL_ON_POCL_WITH("defined(__F16C__)") \
  "static uint $F(float x) {\n" GLSLCL_HALVES("4") \
  "  return as_ushort4(__builtin_convertvector((float4)(x), halves)).x;\n}\n" \
  "#else\n" GLSLCL_TO_HALF "\n#endif"

// In unoptimised code, a newer Clang makes __builtin_fmaf a call of the C library, which PoCL lacks.
#define GLSLCL_FUSE_ONE \
  GLSLCL_ON_POCL_WITH("defined(__FMA__) && __clang_major__ >= 17") \
  "#define $F __builtin_elementwise_fma\n" \
  "#elif defined(POCL_DEVICE_ADDRESS_BITS) && defined(__FMA__)\n" \
  "#define $F __builtin_fmaf\n#else\n#define $F fma\n#endif"
#define GLSLCL_FUSE \
  GLSLCL_ON_POCL_WITH("defined(__FMA__) && $N >= 4") \
  "#if $N == 16 && defined(__AVX512F__)\n" \
  "#define $F(a, b, c) as_$T(__builtin_ia32_vfmaddps512_mask(a, b, c, 0xffff, 4))\n" \
  "#elif $N == 16\nstatic $T $F($T a, $T b, $T c) {\n" \
  "  return ($T)(as_float8(__builtin_ia32_vfmaddps256(a.lo, b.lo, c.lo)),\n" \
  "              as_float8(__builtin_ia32_vfmaddps256(a.hi, b.hi, c.hi)));\n}\n" \
  "#elif $N == 8\n#define $F(a, b, c) as_$T(__builtin_ia32_vfmaddps256(a, b, c))\n" \
  "#else\n#define $F(a, b, c) as_$T(__builtin_ia32_vfmaddps(a, b, c))\n#endif\n" \
  "#else\n#define $F fma\n#endif"

// Reads a word for each lane. Neighbouring lanes mostly want neighbouring words, which two loads
// and a permutation fetch several times faster than the gather instruction. The loads may take in
// words that nobody wants, so they must stay within the page of one that is wanted.
//
// Lanes are `scattered` if they may lie in different rows of an image. For two rows, AVX-512 moves
// the second load to end at the last word that they want. With AVX2, a load for each lane is faster
// than trying that, and on Zen 3 it also beats the gather instruction.
#define GLSLCL_GATHER \
  GLSLCL_ON_POCL_WITH("defined(__AVX512F__) && $N == 16") \
  GLSLCL_INLINED_UNLESS_BRIEF \
  "$U $F(global const uint *p, $U at, bool scattered) {\n" \
  "  typedef int16 __attribute__((may_alias, aligned(4))) words;\n" \
  "  uint first = at.s0 < at.sf ? at.s0 : at.sf;\n" \
  "  int16 near = as_int16(at - first);\n" \
  "  global const words *window = (global const words *)(p + first);\n" \
  "  if (__builtin_expect(((size_t)window & 4095) <= 4096 - 128 &&\n" \
  "      !__builtin_ia32_ucmpd512_mask(near, (int16)(31), 6, 0xffff), 1))\n" \
  "    return as_uint16(__builtin_ia32_vpermi2vard512(window[0], near, window[1]));\n" \
  "  uint other = (at.s0 ^ at.sf ^ first) + 1 - 16;\n" \
  "  global const words *second = (global const words *)(p + other);\n" \
  "  int16 far = as_int16(at - other), isNear = as_uint16(near) < 16;\n" \
  "  int16 place = isNear ? near : far;\n" \
  "  if (other + 16 > other && ((size_t)window & 4095) <= 4096 - 64 &&\n" \
  "      ((size_t)second & 4095) <= 4096 - 64 &&\n" \
  "      !__builtin_ia32_ucmpd512_mask(place, (int16)(15), 6, 0xffff))\n" \
  "    return as_uint16(__builtin_ia32_vpermi2vard512(" \
  "*window, isNear ? near : far + 16, *second));\n" \
  "  return as_uint16(__builtin_ia32_gathersiv16si(" \
  "(int16)(0), (void *)(size_t)p, as_int16(at), 0xffff, 4));\n}\n" \
  "#elif defined(POCL_DEVICE_ADDRESS_BITS) && defined(__AVX2__) && $N >= 8\n" \
  GLSLCL_INLINED_UNLESS_BRIEF \
  "uint8 $F_8(global const uint *p, uint8 at, bool scattered) {\n" \
  "  typedef int8 __attribute__((may_alias, aligned(4))) words;\n" \
  "  typedef uint __attribute__((may_alias)) word;\n" \
  "  uint first = at.s0 < at.s7 ? at.s0 : at.s7;\n" \
  "  int8 near = as_int8(at - first);\n" \
  "  global const words *window = (global const words *)(p + first);\n" \
  "  if (!scattered && __builtin_expect(((size_t)window & 4095) <= 4096 - 64 &&\n" \
  "      __builtin_ia32_ptestz256(as_long4(near), as_long4((int8)(-16))), 1))\n" \
  "    return as_uint8(near > 7 ? __builtin_ia32_permvarsi256(window[1], near)\n" \
  "                             : __builtin_ia32_permvarsi256(window[0], near));\n" \
  "  global const word *w = (global const word *)p;\n" \
  "  return (uint8)(w[at.s0], w[at.s1], w[at.s2], w[at.s3],\n" \
  "                 w[at.s4], w[at.s5], w[at.s6], w[at.s7]);\n}\n" \
  "#if $N == 8\n#define $F $F_8\n#else\n" \
  "#define $F(p, at, s) ((uint16)($F_8(p, (at).lo, s), $F_8(p, (at).hi, s)))\n#endif\n" \
  "#else\n" \
  "static $U $F(global const uint *p, $U at, bool scattered) {\n" \
  "  typedef uint __attribute__((may_alias)) word;\n  $U x;\n" \
  "  for (int i = 0; i < $N; ++i)\n" \
  "    ((word *)&x)[i] = ((global const word *)p)[((word *)&at)[i]];\n" \
  "  return x;\n}\n#endif"
// clang-format on
