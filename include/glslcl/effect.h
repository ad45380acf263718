/* The C API of the effect library. It mirrors effect.hpp, whose comments say what each call does,
 * and it reports failures as runtime.h does. Graphs are built in code only from C++. */
#pragma once

#include <glslcl/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct glslcl_effect glslcl_effect;     /* a loaded graph; it needs no device */
typedef struct glslcl_executor glslcl_executor; /* an effect on a device */

enum {
  GLSLCL_DIALECT_DETECT,
  GLSLCL_DIALECT_GLSL,
  GLSLCL_DIALECT_SHADERTOY,
  GLSLCL_DIALECT_GL_TRANSITIONS,
  GLSLCL_DIALECT_MPV,
  GLSLCL_DIALECT_LIBRETRO,
  GLSLCL_DIALECT_ISF
};

/* Gives a file's bytes, which must stay valid until the next call or the end of the load. Returns
 * 0 if there is no such file. */
typedef int (*glslcl_file_reader)(void *user, const char *path, const void **bytes, size_t *size);

typedef struct glslcl_load_options {
  int dialect;
  glslcl_file_reader read; /* NULL reads the disk */
  void *user;
  const char *media_folder;      /* may be NULL */
  const glslcl_options *compile; /* may be NULL */
  /* Where the effect may read, besides its own collection. NULL, or a list that ends with NULL. */
  const char *const *allowed_folders;
} glslcl_load_options;

/* The pointers in these three live as long as the effect. */
typedef struct glslcl_effect_input {
  const char *name;
  int is_optional;
} glslcl_effect_input;

typedef struct glslcl_parameter {
  const char *name, *label;
  size_t count;                    /* of values */
  const double *value;             /* the default */
  const double *minimum, *maximum; /* of the first value; NULL if the author gives none */
} glslcl_parameter;

typedef struct glslcl_choice {
  const char *name;
  double value;
} glslcl_choice;

typedef struct glslcl_clock {
  uint64_t frame;
  double time, time_step, progress;
} glslcl_clock;

/* `options` may be NULL. */
GLSLCL_API glslcl_status glslcl_effect_load(const char *const *paths, size_t count,
                                            const glslcl_load_options *options,
                                            glslcl_effect **effect);
GLSLCL_API glslcl_status glslcl_effect_chain(const glslcl_effect *first,
                                             const glslcl_effect *second, glslcl_effect **both);
GLSLCL_API void glslcl_effect_release(glslcl_effect *effect);
/* Each of these returns NULL if `index` is past the last item. */
GLSLCL_API const glslcl_effect_input *glslcl_effect_input_at(const glslcl_effect *effect,
                                                             size_t index);
GLSLCL_API const glslcl_parameter *glslcl_effect_parameter_at(const glslcl_effect *effect,
                                                              size_t index);
GLSLCL_API const char *glslcl_effect_warning_at(const glslcl_effect *effect, size_t index);
GLSLCL_API const glslcl_choice *glslcl_effect_choice_at(const glslcl_effect *effect,
                                                        size_t parameter, size_t index);

GLSLCL_API glslcl_status glslcl_executor_create(glslcl_context *context,
                                                const glslcl_effect *effect,
                                                glslcl_executor **executor);
GLSLCL_API void glslcl_executor_release(glslcl_executor *executor);
GLSLCL_API glslcl_status glslcl_executor_set_input(glslcl_executor *executor, size_t input,
                                                   glslcl_image *image);
GLSLCL_API glslcl_status glslcl_executor_set_parameter(glslcl_executor *executor, const char *name,
                                                       const double *values, size_t count);
GLSLCL_API glslcl_status glslcl_executor_set_choice(glslcl_executor *executor, const char *name,
                                                    const char *choice);
GLSLCL_API glslcl_status glslcl_executor_set_output_size(glslcl_executor *executor, uint32_t width,
                                                         uint32_t height);
/* Later frames draw into `image`, whose size and format the result takes. NULL undoes that. */
GLSLCL_API glslcl_status glslcl_executor_set_target(glslcl_executor *executor, glslcl_image *image);
GLSLCL_API glslcl_status glslcl_executor_prepare(glslcl_executor *executor);
/* `clock` and `result` may be NULL. Otherwise `result` receives a handle, which the caller must
 * release. */
GLSLCL_API glslcl_status glslcl_executor_run(glslcl_executor *executor, const glslcl_clock *clock,
                                             glslcl_image **result);
GLSLCL_API glslcl_status glslcl_executor_restart(glslcl_executor *executor);

#ifdef __cplusplus
}
#endif
