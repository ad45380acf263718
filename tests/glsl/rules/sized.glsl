//=== names.comp
#version 450
int int8_t, f16vec2, int32_t, f64mat2, u64image2D; // they are ordinary names without the extensions
float a = 1.0hf; // error: the suffix 'hf' needs
int b = int(1l); // error: a literal of type 'int64_t' needs
int c = pack32(1); // error: 'pack32' needs
//=== storage.comp vulkan
#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(binding = 0) buffer B { float16_t h; u8vec4 bytes; };
void main() {
  h = float16_t(float(h) * 2.0);
  bytes = u8vec4(uvec4(bytes) + 1u);
  h = h + h; // error: arithmetic on 'float16_t' needs
  bytes = ~bytes; // error: arithmetic on 'u8vec4' needs
}
//=== conversions.comp
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
int pick(int x) { return 1; }
float pick(int16_t x) { return 1.0; }
bool pick(double x) { return true; }
vec2 pick(float x) { return vec2(1); }
void tie(int64_t x) {}
void tie(uint64_t x) {}
const int8_t kWrapped = int8_t(127) + int8_t(1);
float sizes[kWrapped == -128 && 2048.0hf + 1.0hf == 2048.0hf && (1ul << 63 >> 63) == 1 ? 1 : -1];
void main() {
  int8_t i8; uint8_t u8; int16_t i16; uint16_t u16; float16_t h; int64_t i64; float32_t f; f64mat2x3 m = dmat2x3(1);
  u8 = i8; i16 = u8; h = u16; f = h; i64 = 1u; h = h * i8; f = max(h, 0.0); h = pow(i16, i16);
  int promoted = pick(i8);
  bool widest = pick(h);
  i8 = u8; // error: cannot convert 'uint8_t' to 'int8_t'
  h = 1; // error: cannot convert 'int' to 'float16_t'
  f = i64; // error: cannot convert 'int64_t' to 'float'
  i64 = h; // error: cannot convert 'float16_t' to 'int64_t'
  tie(1); // error: ambiguous
  u16 = 65536us; // error: does not fit in 16 bits
  i64 = 18446744073709551616l; // error: does not fit in 64 bits
  switch (i64) { default: break; } // error: cannot convert 'int64_t' to 'int'
}
//=== arb.frag
#version 400
#extension GL_ARB_gpu_shader_int64 : require
in int64_t smoothed; // error: flat
out u64vec2 color; // error: cannot have type 'u64vec2'
int64_t a = 1u; // error: cannot convert 'uint' to 'int64_t'
uint64_t b = 1u + 1l; // error: '+'
//=== subgroups.comp vulkan
#version 450
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
void main() {
  uint x = subgroupClusteredAdd(gl_SubgroupID, 4u) + uint(subgroupElect());
  subgroupClusteredAdd(x, 3u); // error: must be a constant power of two
  subgroupClusteredAdd(x, x); // error: must be a constant power of two
  subgroupClusteredOr(1l, 2u); // error: needs GL_EXT_shader_subgroup_extended_types_int64
  subgroupAdd(x); // error: needs GL_KHR_shader_subgroup_arithmetic
  gl_SubgroupEqMask; // error: needs GL_KHR_shader_subgroup_ballot
}
//=== atomics.comp vulkan
#version 450
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_image_int64 : require
#extension GL_ARB_gpu_shader_int64 : require
layout(binding = 0) readonly buffer A { uint fixedWord; };
layout(binding = 1) nonprivate workgroupcoherent buffer B { int scope; int64_t wide; float real; };
layout(binding = 2, r64ui) uniform u64image2D fine;
layout(binding = 3, r32ui) uniform u64image2D narrow; // error: does not suit 'narrow'
layout(binding = 4) uniform i64image2D bare; // error: r64i
shared uint cell;
void main() {
  atomicLoad(fixedWord, gl_ScopeDevice, 0, 0);
  imageAtomicMax(fine, ivec2(0), 1ul, gl_ScopeDevice, gl_StorageSemanticsImage, gl_SemanticsRelease);
  atomicStore(fixedWord, 1u, gl_ScopeDevice, 0, 0); // error: readonly
  atomicAdd(cell, 1u, scope, 0, 0); // error: constant
  atomicAdd(wide, 1l); // error: needs GL_EXT_shader_atomic_int64
  atomicAdd(real, 1.0); // error: GL_EXT_shader_atomic_float
  controlBarrier(gl_ScopeDevice, gl_ScopeDevice, 0, 0); // error: 'execution'
}
//=== dots-need-their-extension.comp
#version 450
int a = dotPacked4x8EXT(1, 2); // error: 'dotPacked4x8EXT' needs
//=== instructions.comp
#version 450
#extension GL_EXT_spirv_intrinsics : require
spirv_instruction(id = 4450) int fine(int a, int b, spirv_literal int format);
spirv_instruction(id = 12) int other(int a); // error: other than the integer dot products
spirv_instruction(set = "GLSL.std.450", id = 4450) int extended(ivec2 a, ivec2 b); // error: other than
spirv_instruction(id = 4450) int reals(vec2 a, vec2 b); // error: the types of an integer dot product
spirv_instruction(id = 4453) int noAddend(ivec2 a, ivec2 b); // error: the types of an integer dot product
spirv_instruction(id = 4450, speed = 1) int odd(ivec2 a, ivec2 b); // error: an item of 'spirv_instruction'
void main() { fine(other(1), 2, 0); }
