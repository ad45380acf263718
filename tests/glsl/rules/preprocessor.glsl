//=== macros_expand_as_in_cpp.frag
#version 450
#define SELF SELF
#define TWICE(x) ((x) * 2)
#define CALL(f, x) f(x)
#define CAT(a, b) a##b
#define LATE(a, b) CAT(a, b)
#define EMPTY
#define NONE() 7
#define ONE 1
#define LEFT TWICE(
#define TWICE(x) ((x) * 2)
const int SELF = 3, TWICE = 4, ONE2 = 5;
float nested[TWICE(TWICE(SELF)) == 12 ? 1 : -1];
float rescanned[CALL(TWICE, 5) == 10 ? 1 : -1];
float withoutArguments[TWICE + NONE() EMPTY == 11 ? 1 : -1];
float pastedRaw[CAT(ONE, 2) == 5 && LATE(ONE, 2) == 12 ? 1 : -1];
float pastedEmpty[CAT(, 8) == CAT(8, ) ? 1 : -1];
float pastedOperator[(1 CAT(<, <) 3) == 8 ? 1 : -1];
float acrossLines[TWICE
  (3 // no end
  ) == 6 ? 1 : -1];
//=== conditions.frag
#version 450
#define A 2
#if !(A * 3 + 1 == 7 && -A < 0 && (1 << 4 | 1) == 0x11 && 010 == 8 && ~0 == -1 && 7 % 4 == 3)
#error arithmetic
#elif defined B || !defined(A) || UNKNOWN
#error names
#elif 0 && 1 / 0
#error skipped operand
#elif 1
#define TAKEN
#elif 1 / 0
#else
#error after the taken group
#endif
#if 0
#nonsense "it's
#if 1 +
#else
#error nested
#endif
#endif
#undef A
#if defined A || !defined TAKEN || __VERSION__ != 450 || GL_core_profile != 1 || defined GL_ES
#error predefined
#endif
#if !GL_ARB_shader_image_load_store || defined GL_OES_standard_derivatives || defined VULKAN
#error extensions
#endif
#
//=== bad_conditions.frag
#if 1 / 0 // error: division by zero
#endif
#if (1 // error: expected ')'
#endif
#if 1.5 // error: expected an integer expression
#endif
#if 09 // error: '09' is not a valid number
#endif
#if 1 2 // error: unexpected '2' at the end of #if
#endif
#if defined( // error: expected a macro name after 'defined'
#else
#elif 1 // error: #elif after #else
#endif
#ifdef // error: expected a macro name after #ifdef
#endif
#endif // error: #endif without #if
#if 1 // error: has no #endif
//=== es_needs_defined_names.frag
#version 300 es
#if defined MISSING && MISSING
#elif MISSING // error: 'MISSING' is not defined
#endif
//=== bad_definitions.frag
#define A 1
#define A 2 // error: macro 'A' is redefined differently
#define B(x, x) x // error: duplicate macro parameter 'x'
#define C(x y) x // error: expected a list of parameter names
#define D(x) x ## // error: '##' cannot stand at either end
#define E(x) #x // error: no '#' operator
#define GL_MINE 1 // error: 'GL_MINE' is reserved
#undef __LINE__ // error: cannot be undefined
#define a__b 1 // warning: contains '__'
#defnie F // error: unknown directive '#defnie'; did you mean 'define'?
#error stop "here" // error: #error stop "here"
//=== bad_uses.frag
#define PAIR(a, b) a##b
float x = PAIR(1); // error: macro 'PAIR' takes 2 argument(s), not 1
float y = PAIR(+, /); // error: pasting '+' and '/' does not give a token
float z = PAIR(1, 2; // error: have no closing ')'
//=== line_counts_from_next.frag
#version 330
#line 100 7
float line[__LINE__ == 100 && __FILE__ == 7 ? 1 : -1];
//=== line_counts_from_itself_in_old_versions.frag
#version 150
#line 100
float line[__LINE__ == 101 ? 1 : -1];
//=== bad_line.frag
#line -1 // error: out of range for #line
//=== continued_lines.frag
#version 420
#define LONG 1 + \
  2
flo\
at a[LONG]; // a comment goes on \
float a;
float b = c; // error: undeclared identifier 'c'
//=== open_comment.frag
float a; /* never closed // error: this comment is never closed
//=== late_version.frag
float a;
#version 330 // error: #version must come first
//=== unknown_version.frag
#version 331 // error: unknown GLSL version '331'
//=== es_version_without_es.frag
#version 310 // error: exists only as '310 es'
//=== unknown_profile.frag
#version 330 fast // error: unknown profile 'fast'
//=== early_profile.frag
#version 130 core // error: version 130 takes no profile
//=== vulkan_version.frag vulkan
#version 130 // error: Vulkan shaders need GLSL 1.40
//=== extensions.frag
#version 130
#extension all : enable // error: can only be set to warn or disable
#extension GL_ARB_gpu_shader5 : maybe // error: expected require, enable, warn or disable
#extension GL_ARB_gpu_shader5 // error: expected 'name : behavior'
#extension GL_ARB_gpu_shader6 : enable // warning: did you mean 'GL_ARB_gpu_shader5'?
#extension GL_ARB_arrays_of_arrays : enable
#extension GL_ARB_arrays_of_arrays : disable
float a[2][2]; // error: needs GLSL 4.30 or GL_ARB_arrays_of_arrays
#extension GL_ARB_arrays_of_arrays : enable // error: must come before all code
//=== extensions_that_warn.frag
#version 330
#extension GL_ARB_gpu_shader5 : warn
#extension GL_ARB_arrays_of_arrays : warn
#extension GL_ARB_shader_bit_encoding : warn
sample in float a; // warning: this uses the extension 'GL_ARB_gpu_shader5'
float b[2][2]; // warning: this uses the extension 'GL_ARB_arrays_of_arrays'
int c = bitCount(1); // warning: this uses the extension 'GL_ARB_gpu_shader5'
int inCore = floatBitsToInt(1.0);
//=== late_extension_in_vulkan.frag vulkan
#version 450
float a;
#extension GL_ARB_gpu_shader5 : enable
//=== required_extension.frag
#version 330
#extension GL_OES_standard_derivatives : require // error: is not supported in GLSL 3.30
//=== pragmas.frag
#pragma optimize(off)
#pragma anything at all
void main() {
#pragma debug(on) // error: only allowed outside functions
}
#pragma shader_stage(fragment) // error: must come before all code
//=== stage_pragmas.glsl
#pragma shader_stage(vertex)
#pragma shader_stage(fragment) // error: conflicts with the earlier 'vertex'
void main() { gl_Position = vec4(0.0); }
//=== unknown_stage.glsl
#pragma shader_stage(frag) // error: unknown stage 'frag'
//=== no_stage.glsl
// file error: the stage is unknown
//=== mesh.mesh
// file error: mesh shaders are not supported
layout(triangles) in;
//=== early_compute.comp
#version 330
// file error: a compute shader needs GLSL 4.30
shared float a;
//=== invariant_all.frag
#version 300 es
#pragma STDGL invariant(all)
// file error: is not allowed in a fragment shader
//=== include.frag
#include "absent.glsl" // error: cannot include 'absent.glsl'
float a = declaredThere;
//=== buffer_reference_unused.comp vulkan
#version 450
#extension GL_EXT_buffer_reference : require
#ifdef GL_EXT_buffer_reference
#error the macro would lead shaders to use it
#endif
//=== buffer_reference_used.comp vulkan
#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node { int x; }; // error: belongs to buffer references
//=== cooperative_matrix.comp vulkan
#version 450
#extension GL_KHR_cooperative_matrix : enable // warning: has no cooperative matrices
coopmat<float, 3, 16, 16, 0> m; // error: 'coopmat' belongs to cooperative matrices
//=== ray_query.comp vulkan
#version 460
#extension GL_EXT_ray_query : require // error: has no ray tracing
