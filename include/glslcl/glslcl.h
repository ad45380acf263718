/* The C API of the compiler. Handles are opaque, so later versions only add functions and values.
 * Strings that go in are copied; strings that come out live as long as their result. Any number of
 * threads may compile at once, and may share options that nobody is changing. */
#pragma once

#include <glslcl/export.h>

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct glslcl_options glslcl_options;
typedef struct glslcl_result glslcl_result;
typedef struct glslcl_include glslcl_include;

/* The functions take these as int, and a compile reports a value that is not listed. */
enum {
  GLSLCL_STAGE_INFER,
  GLSLCL_STAGE_VERTEX,
  GLSLCL_STAGE_FRAGMENT,
  GLSLCL_STAGE_COMPUTE,
  GLSLCL_STAGE_TESS_CONTROL, /* these three give no OpenCL C */
  GLSLCL_STAGE_TESS_EVALUATION,
  GLSLCL_STAGE_GEOMETRY
};
enum { GLSLCL_LANGUAGE_GLSL, GLSLCL_LANGUAGE_IR };
enum { GLSLCL_ENVIRONMENT_OPENGL, GLSLCL_ENVIRONMENT_VULKAN };
enum { GLSLCL_TARGET_PORTABLE, GLSLCL_TARGET_GPU, GLSLCL_TARGET_CPU };
enum {
  GLSLCL_OUTPUT_OPENCL_C, /* with reflection */
  GLSLCL_OUTPUT_IR,
  GLSLCL_OUTPUT_PREPROCESSED,
  GLSLCL_OUTPUT_DIAGNOSTICS
};
enum { GLSLCL_ABI_DEFAULT, GLSLCL_ABI_PLAIN, GLSLCL_ABI_FFMPEG, GLSLCL_ABI_XFADE };
enum { GLSLCL_SEVERITY_NOTE, GLSLCL_SEVERITY_WARNING, GLSLCL_SEVERITY_ERROR };

typedef struct glslcl_source {
  const char *name; /* for messages, includes and inferring the stage */
  const char *text;
  size_t size;
  int stage;
  int language;
} glslcl_source;

/* Only the library allocates this struct, so later versions may add fields. */
typedef struct glslcl_diagnostic {
  int severity;
  const char *file;
  unsigned line, column; /* from 1; 0 if it is about the whole file */
  const char *message;
  const char *rendered; /* location, message, source line and caret */
} glslcl_diagnostic;

GLSLCL_API const char *glslcl_version(void);

/* Returns NULL if there is no memory. If a setter fails, every later compile with these options
 * reports why. */
GLSLCL_API glslcl_options *glslcl_options_create(void);
GLSLCL_API void glslcl_options_release(glslcl_options *options);

GLSLCL_API void glslcl_options_set_output(glslcl_options *options, int output);
GLSLCL_API void glslcl_options_set_environment(glslcl_options *options, int environment);
/* "420", "330core" or "310es"; overrides #version. */
GLSLCL_API void glslcl_options_set_version(glslcl_options *options, const char *version);
GLSLCL_API void glslcl_options_add_macro(glslcl_options *options, const char *name,
                                         const char *value);
GLSLCL_API void glslcl_options_specialize(glslcl_options *options, unsigned constant_id,
                                          double value);
GLSLCL_API void glslcl_options_set_limit(glslcl_options *options, const char *name, int value);
/* Sets text to put before and after each source except a vertex shader. It does not change the
 * source's line numbers. */
GLSLCL_API void glslcl_options_set_dialect(glslcl_options *options, const char *prologue,
                                           const char *epilogue);
GLSLCL_API void glslcl_options_set_suppress_warnings(glslcl_options *options, int on);
GLSLCL_API void glslcl_options_set_warnings_as_errors(glslcl_options *options, int on);
GLSLCL_API void glslcl_options_set_optimize(glslcl_options *options, int on);
GLSLCL_API void glslcl_options_set_target(glslcl_options *options, int target);
/* 4, 8, 16 or 32; 0 leaves it to the target. Only NVIDIA's driver builds a kernel with `warps`. */
GLSLCL_API void glslcl_options_set_subgroups(glslcl_options *options, unsigned size, int warps);
GLSLCL_API void glslcl_options_set_kernel_name(glslcl_options *options, const char *name);
GLSLCL_API void glslcl_options_set_abi(glslcl_options *options, int abi);
/* Whether to make glslcl_result_header. */
GLSLCL_API void glslcl_options_set_header(glslcl_options *options, int on);
/* What follows -W on the command line: "all", "no-empty-body", "error=uninitialized". */
GLSLCL_API void glslcl_options_add_warning(glslcl_options *options, const char *flag);

/* Promises about every launch, which make a kernel faster; see FixedState in glslcl.hpp. A NULL
 * name stands for every resource that the value suits. */
GLSLCL_API void glslcl_options_fix_format(glslcl_options *options, const char *name,
                                          const char *format);
GLSLCL_API void glslcl_options_fix_sampler(glslcl_options *options, const char *name,
                                           const char *state);
GLSLCL_API void glslcl_options_fix_size(glslcl_options *options, const char *name, unsigned width,
                                        unsigned height, unsigned depth);
GLSLCL_API void glslcl_options_fix_uniform(glslcl_options *options, const char *name,
                                           const double *values, size_t count);
GLSLCL_API void glslcl_options_fix_extent(glslcl_options *options, unsigned x, unsigned y,
                                          unsigned z);
GLSLCL_API void glslcl_options_fix_own_buffers(glslcl_options *options, int on);

/* #include is an error until one of the next two is called; the last call wins. The callback
 * answers by calling glslcl_include_set, or returns without doing so if there is no such header. */
typedef void (*glslcl_include_callback)(void *user_data, const char *name, const char *includer,
                                        int angled, glslcl_include *answer);
GLSLCL_API void glslcl_options_set_include_callback(glslcl_options *options,
                                                    glslcl_include_callback callback,
                                                    void *user_data);
/* Reads files: "name" beside the includer and then in `directories`, <name> in those only. */
GLSLCL_API void glslcl_options_set_include_directories(glslcl_options *options,
                                                       const char *const *directories,
                                                       size_t count);
GLSLCL_API void glslcl_include_set(glslcl_include *answer, const char *name, const char *text,
                                   size_t size);

/* Compiles one shader, or a vertex and a fragment shader. `options` may be NULL. Returns NULL only
 * if there is no memory. The functions below accept that NULL, and report it as a lack of
 * memory. */
GLSLCL_API glslcl_result *glslcl_compile(const glslcl_source *sources, size_t count,
                                         const glslcl_options *options);
GLSLCL_API void glslcl_result_release(glslcl_result *result);

GLSLCL_API int glslcl_result_succeeded(const glslcl_result *result);
GLSLCL_API const char *glslcl_result_output(const glslcl_result *result);
GLSLCL_API const char *glslcl_result_reflection(const glslcl_result *result);
GLSLCL_API const char *glslcl_result_header(const glslcl_result *result);
/* Every diagnostic, rendered. */
GLSLCL_API const char *glslcl_result_messages(const glslcl_result *result);
/* Each of these returns NULL if `index` is past the last item. */
GLSLCL_API const glslcl_diagnostic *glslcl_result_diagnostic(const glslcl_result *result,
                                                             size_t index);
GLSLCL_API const char *glslcl_result_include(const glslcl_result *result, size_t index);
GLSLCL_API const char *glslcl_result_remark(const glslcl_result *result, size_t index);

#ifdef __cplusplus
}
#endif
