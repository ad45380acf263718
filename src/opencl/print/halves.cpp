#include "opencl/print/halves.h"

namespace glslcl::opencl {
namespace {

// Chooses among three ways to compute with halves: OpenCL's own `half`, NVIDIA's instructions on
// the bits in a ushort, or a float that is rounded to a half's precision and range after each
// operation.
#define GLSLCL_BY_DEVICE(NATIVE, PTX, EMULATED)                                                    \
  "#ifdef cl_khr_fp16\n" NATIVE "\n#elif defined(__NV_CL_C_VERSION)\n" PTX "\n#else\n" EMULATED    \
  "\n#endif"
#define GLSLCL_FUNCTION(HEAD, NATIVE, PTX, EMULATED)                                               \
  "static " HEAD " {\n" GLSLCL_BY_DEVICE("  " NATIVE, "  " PTX, "  " EMULATED) "\n}"
// A CPU may have instructions that convert halves, which the driver's library does not use well.
// Defining GLSLCL_PLAIN_HALVES lets a test reach the code for other devices.
#define GLSLCL_CONVERTING(FROM, CONVERTED, TO, OTHERWISE)                                          \
  "#if defined(POCL_DEVICE_ADDRESS_BITS) && (defined(__F16C__) || defined(__aarch64__)) && "       \
  "!defined(GLSLCL_PLAIN_HALVES)\n"                                                                \
  "  typedef __fp16 halves __attribute__((ext_vector_type(sizeof(float$N) / 4)));\n"               \
  "  typedef float floats __attribute__((ext_vector_type(sizeof(float$N) / 4)));\n"                \
  "  return __builtin_astype(__builtin_convertvector(" FROM ", " CONVERTED "), " TO ");\n"         \
  "#else\n  " OTHERWISE "\n#endif"
// Runs an instruction on each component of the result `r`.
#define GLSLCL_EACH(TYPE, INSTRUCTION, KIND, INPUTS)                                               \
  TYPE "$N r;\n  for (int i = 0; i < sizeof r / sizeof(" TYPE "); ++i)\n    asm(\"" INSTRUCTION    \
       ";\" : \"=" KIND "\"(((" TYPE " *)&r)[i]) : " INPUTS ");\n  return r;"
#define GLSLCL_BITS(NAME) "\"h\"(((ushort *)&" NAME ")[i])"
#define GLSLCL_ARITHMETIC(INSTRUCTION, OPERATOR)                                                   \
  GLSLCL_FUNCTION("$H $F($H a, $H b)", "return a " OPERATOR " b;",                                 \
                  GLSLCL_EACH("ushort", INSTRUCTION ".rn.f16 %0, %1, %2", "h",                     \
                              GLSLCL_BITS("a") ", " GLSLCL_BITS("b")),                             \
                  "return @half_of(a " OPERATOR " b);")

// clang-format off
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> kHalfHelpers[] = {
    {"half", GLSLCL_BY_DEVICE("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\ntypedef half$N $F;",
                              "typedef ushort$N $F;", "typedef float$N $F;")},
    {"half_literal", GLSLCL_BY_DEVICE("#define $F(value, bits) ((half)(value))",
                                      "#define $F(value, bits) ((ushort)(bits))",
                                      "#define $F(value, bits) (value)")},
    {"float_of", GLSLCL_FUNCTION("float$N $F($H x)", "return convert_float$N(x);",
                                 GLSLCL_EACH("float", "cvt.f32.f16 %0, %1", "f", GLSLCL_BITS("x")),
                                 "return x;")},
    // Adding a number 2^13 times as large drops the bits that a half lacks, and rounds to even.
    {"half_of", GLSLCL_FUNCTION("$H $F(float$N x)", "return convert_half$N(x);",
        GLSLCL_EACH("ushort", "cvt.rn.f16.f32 %0, %1", "h", "\"f\"(((float *)&x)[i])"),
        GLSLCL_CONVERTING("__builtin_convertvector(__builtin_astype(x, floats), halves)", "floats", "float$N",
        "float$N size = as_float$N(as_uint$N(x) & 0x7fffffffu);\n"
        "  float$N normal = size > 0x1p-14f ? size : 0x1p-14f;\n"
        "  float$N lift = as_float$N(as_uint$N(normal) & 0x7f800000u) * 0x1p13f;\n"
        "  float$N rounded = size >= 65520.0f ? INFINITY : size + lift - lift;\n"
        "  return as_float$N(as_uint$N(rounded) | (as_uint$N(x) & 0x80000000u));"))},
    {"half_from_bits", GLSLCL_FUNCTION("$H $F(ushort$N bits)", "return as_half$N(bits);",
                                       "return bits;",
        GLSLCL_CONVERTING("__builtin_astype(bits, halves)", "floats", "float$N",
                          "return vload_half$N(0, (const half *)&bits);"))},
    {"half_bits", GLSLCL_FUNCTION("ushort$N $F($H x)", "return as_ushort$N(x);", "return x;",
        GLSLCL_CONVERTING("__builtin_astype(x, floats)", "halves", "ushort$N",
                          "ushort$N bits;\n  vstore_half$N_rte(x, 0, (half *)&bits);\n  return bits;"))},
    {"half_select", GLSLCL_FUNCTION("$H $F(int$N mask, $H a, $H b)",
                                    "return select(b, a, convert_short$N(mask));",
                                    "return select(b, a, convert_short$N(mask));",
                                    "return mask ? a : b;")},
    {"half_add", GLSLCL_ARITHMETIC("add", "+")},
    {"half_sub", GLSLCL_ARITHMETIC("sub", "-")},
    {"half_mul", GLSLCL_ARITHMETIC("mul", "*")},
    {"half_fma", GLSLCL_FUNCTION("$H $F($H a, $H b, $H c)", "return fma(a, b, c);",
        GLSLCL_EACH("ushort", "fma.rn.f16 %0, %1, %2, %3", "h",
                    GLSLCL_BITS("a") ", " GLSLCL_BITS("b") ", " GLSLCL_BITS("c")),
        "return @half_of(a * b + c);")},
};
// clang-format on

} // namespace

llvm::StringRef halfPatternOf(const ir::Inst &inst) {
  using ir::Op;
  bool givesHalf = inst.type()->scalar() == ir::Scalar::Half;
  if (inst.operandCount() == 0 ||
      (!givesHalf && inst.operand(0)->type()->scalar() != ir::Scalar::Half))
    return "";
  switch (inst.op) {
  case Op::Add:
    return "@half_add($0, $1)";
  case Op::Sub:
    return "@half_sub($0, $1)";
  case Op::Mul:
    return "@half_mul($0, $1)";
  case Op::Fma:
    return "@half_fma($0, $1, $2)";
  case Op::Convert:
    return givesHalf ? "@half_of($0)" : "@float_of($0)";
  case Op::Bitcast:
    return givesHalf ? "@half_from_bits($0)" : "@half_bits($0)";
  case Op::Select:
    return inst.operand(0)->type()->isScalar() ? "($0 ? $1 : $2)" : "@half_select($0, $1, $2)";
  default:
    return "";
  }
}

llvm::StringRef halfHelperSource(llvm::StringRef name) {
  for (auto [known, source] : kHalfHelpers)
    if (known == name)
      return source;
  return "";
}

} // namespace glslcl::opencl
