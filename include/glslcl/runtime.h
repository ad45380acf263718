/* The C API of the runtime. It mirrors runtime.hpp, whose comments say what each call does. Handles
 * may be released in any order, and releasing NULL does nothing. A call that fails does not change
 * its output parameters. */
#pragma once

#include <glslcl/glslcl.h>

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What cl_context, cl_command_queue and cl_mem point to. */
struct _cl_context;
struct _cl_command_queue;
struct _cl_mem;

typedef struct glslcl_context glslcl_context;
typedef struct glslcl_image glslcl_image;
typedef struct glslcl_buffer glslcl_buffer;
typedef struct glslcl_host_memory glslcl_host_memory;
typedef struct glslcl_event glslcl_event;
typedef struct glslcl_program glslcl_program;

typedef enum glslcl_status {
  GLSLCL_OK,
  GLSLCL_ERROR_USAGE,
  GLSLCL_ERROR_COMPILE,
  GLSLCL_ERROR_LINK,
  GLSLCL_ERROR_NO_DEVICE,
  GLSLCL_ERROR_UNSUPPORTED,
  GLSLCL_ERROR_OUT_OF_MEMORY,
  GLSLCL_ERROR_DRIVER
} glslcl_status;

/* Why this thread's latest failed call failed. Valid until its next failure. */
GLSLCL_API const char *glslcl_error_message(void);

enum {
  GLSLCL_BOOL,
  GLSLCL_INT,
  GLSLCL_UINT,
  GLSLCL_FLOAT,
  GLSLCL_DOUBLE,
  GLSLCL_UINT8,
  GLSLCL_UINT16,
  GLSLCL_INT64,
  GLSLCL_UINT64,
  GLSLCL_INT8,
  GLSLCL_INT16,
  GLSLCL_HALF
};
enum {
  GLSLCL_IMAGE_1D,
  GLSLCL_IMAGE_1D_ARRAY,
  GLSLCL_IMAGE_2D,
  GLSLCL_IMAGE_2D_ARRAY,
  GLSLCL_IMAGE_3D,
  GLSLCL_IMAGE_RECT,
  GLSLCL_IMAGE_CUBE,
  GLSLCL_IMAGE_CUBE_ARRAY,
  GLSLCL_IMAGE_BUFFER,
  GLSLCL_IMAGE_2D_MULTISAMPLE,
  GLSLCL_IMAGE_2D_MULTISAMPLE_ARRAY
};
enum { GLSLCL_FILTER_NEAREST, GLSLCL_FILTER_LINEAR };
enum { GLSLCL_MIP_NONE, GLSLCL_MIP_NEAREST, GLSLCL_MIP_LINEAR };
enum {
  GLSLCL_WRAP_CLAMP,
  GLSLCL_WRAP_REPEAT,
  GLSLCL_WRAP_MIRROR,
  GLSLCL_WRAP_BORDER,
  GLSLCL_WRAP_MIRROR_ONCE
};
enum {
  GLSLCL_NEVER,
  GLSLCL_LESS,
  GLSLCL_EQUAL,
  GLSLCL_LESS_EQUAL,
  GLSLCL_GREATER,
  GLSLCL_NOT_EQUAL,
  GLSLCL_GREATER_EQUAL,
  GLSLCL_ALWAYS
};
enum { GLSLCL_MAP_READ, GLSLCL_MAP_WRITE, GLSLCL_MAP_READ_WRITE };
enum {
  GLSLCL_TRIANGLES,
  GLSLCL_TRIANGLE_STRIP,
  GLSLCL_TRIANGLE_FAN,
  GLSLCL_POINTS,
  GLSLCL_LINES,
  GLSLCL_LINE_STRIP,
  GLSLCL_LINE_LOOP
};
enum { GLSLCL_CULL_NONE, GLSLCL_CULL_BACK, GLSLCL_CULL_FRONT, GLSLCL_CULL_BOTH };
enum {
  GLSLCL_BLEND_ADD,
  GLSLCL_BLEND_SUBTRACT,
  GLSLCL_BLEND_REVERSE_SUBTRACT,
  GLSLCL_BLEND_MIN,
  GLSLCL_BLEND_MAX
};
enum {
  GLSLCL_FACTOR_ZERO,
  GLSLCL_FACTOR_ONE,
  GLSLCL_FACTOR_SOURCE_COLOR,
  GLSLCL_FACTOR_ONE_MINUS_SOURCE_COLOR,
  GLSLCL_FACTOR_DESTINATION_COLOR,
  GLSLCL_FACTOR_ONE_MINUS_DESTINATION_COLOR,
  GLSLCL_FACTOR_SOURCE_ALPHA,
  GLSLCL_FACTOR_ONE_MINUS_SOURCE_ALPHA,
  GLSLCL_FACTOR_DESTINATION_ALPHA,
  GLSLCL_FACTOR_ONE_MINUS_DESTINATION_ALPHA,
  GLSLCL_FACTOR_CONSTANT_COLOR,
  GLSLCL_FACTOR_ONE_MINUS_CONSTANT_COLOR,
  GLSLCL_FACTOR_CONSTANT_ALPHA,
  GLSLCL_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
  GLSLCL_FACTOR_SECOND_COLOR,
  GLSLCL_FACTOR_ONE_MINUS_SECOND_COLOR,
  GLSLCL_FACTOR_SECOND_ALPHA,
  GLSLCL_FACTOR_ONE_MINUS_SECOND_ALPHA,
  GLSLCL_FACTOR_SOURCE_ALPHA_SATURATE
};
enum {
  GLSLCL_RESOURCE_IMAGE,
  GLSLCL_RESOURCE_SAMPLER,
  GLSLCL_RESOURCE_TEXTURE,
  GLSLCL_RESOURCE_SAMPLER_STATE,
  GLSLCL_RESOURCE_UNIFORM_BLOCK,
  GLSLCL_RESOURCE_STORAGE_BLOCK,
  GLSLCL_RESOURCE_COUNTERS,
  GLSLCL_RESOURCE_OUTPUT,
  GLSLCL_RESOURCE_ATTRIBUTE
};
enum {
  GLSLCL_COUNT_UPLOADS,
  GLSLCL_COUNT_DOWNLOADS,
  GLSLCL_COUNT_UPLOADED_BYTES,
  GLSLCL_COUNT_DOWNLOADED_BYTES,
  GLSLCL_COUNT_CONVERSIONS,
  GLSLCL_COUNT_LAUNCHES,
  GLSLCL_COUNT_BUILDS,
  GLSLCL_COUNT_CACHE_HITS
};

enum { GLSLCL_TUNING_DEFAULT, GLSLCL_TUNING_BACKGROUND, GLSLCL_TUNING_EAGER, GLSLCL_TUNING_OFF };
enum {
  GLSLCL_IMAGE_OBJECTS_DEFAULT,
  GLSLCL_IMAGE_OBJECTS_AUTO,
  GLSLCL_IMAGE_OBJECTS_NEVER,
  GLSLCL_IMAGE_OBJECTS_ALWAYS
};
enum { GLSLCL_LOG_WARNING, GLSLCL_LOG_INFO, GLSLCL_LOG_DEBUG };

/* A field that is zero or NULL takes its default. */
typedef struct glslcl_context_options {
  const char *device;
  struct _cl_command_queue *queue; /* to adopt, in place of choosing a device */
  const char *cache_directory;     /* "" for no cache */
  int tuning, image_objects;
  unsigned threads;
  void (*log)(void *user_data, int level, const char *message);
  void *user_data;
} glslcl_context_options;

/* A height, depth, sample count or level count of 0 means 1. The format is one of GLSL's, or
 * a window system's such as "bgra8". */
typedef struct glslcl_image_info {
  int type;
  const char *format; /* "rgba8" */
  uint32_t width, height, depth, samples, levels;
} glslcl_image_info;

typedef struct glslcl_image_memory {
  struct _cl_mem *buffer;
  uint64_t offset, row_pitch, slice_pitch;
} glslcl_image_memory;

typedef struct glslcl_sampler {
  int mag_filter, min_filter, mip_filter;
  int wrap[3];
  int compare;
  float min_lod, max_lod, lod_bias;
  double border[4];
} glslcl_sampler;

/* If every field but the vertex count is zero, one instance is drawn over the first bound
 * output. */
typedef struct glslcl_draw {
  uint32_t width, height;
  int topology;
  uint32_t first_vertex, vertex_count, instances;
  const glslcl_image *depth;
  int depth_compare;
} glslcl_draw;

typedef struct glslcl_rect {
  int32_t x, y;
  uint32_t width, height;
} glslcl_rect;

typedef struct glslcl_blend {
  int source, destination, equation;
} glslcl_blend;

/* The rest of a draw, as DrawState and Draw in runtime.hpp describe it. A field that is zero or
 * NULL takes its default. */
typedef struct glslcl_draw_state {
  const glslcl_buffer *indices;
  unsigned index_bytes; /* by default, 4 */
  int primitive_restart;
  const glslcl_blend *blend, *alpha_blend;
  float blend_constant[4];
  int keep_color[4], keep_depth; /* what is not written */
  int cull, front_is_clockwise;
  const glslcl_rect *viewport, *scissor;
} glslcl_draw_state;

typedef struct glslcl_attribute {
  unsigned components;
  uint32_t offset, stride;
  int scalar; /* of the buffer's values, such as GLSLCL_UINT8 */
  int normalized;
  uint32_t divisor;
} glslcl_attribute;

typedef struct glslcl_debug {
  int check;                  /* record accesses out of range, stored NaNs and unmet barriers */
  unsigned print_limit;       /* lines of debugPrintfEXT; 0 turns it off */
  const uint32_t *print_only; /* NULL, or x, y and z of the only invocation that prints */
} glslcl_debug;

/* Only the library allocates these two structs, so later versions may add fields. They live as long
 * as their program. */
typedef struct glslcl_variable {
  const char *name, *type;
  int scalar;
  unsigned columns, rows, count;
  uint32_t offset, array_stride, matrix_stride;
  int row_major, location;
} glslcl_variable;

typedef struct glslcl_resource {
  const char *name, *type;
  int kind, binding, set, image_type, scalar;
  const char *format; /* NULL if none is declared */
  int used, reads, writes;
  uint32_t minimum_size;
} glslcl_resource;

GLSLCL_API glslcl_status glslcl_list_devices(void (*visit)(void *user_data, unsigned index,
                                                           const char *name),
                                             void *user_data);
/* `device` is "gpu", "cpu", an index, or NULL for the best one. */
GLSLCL_API glslcl_status glslcl_context_create(const char *device, glslcl_context **context);
GLSLCL_API glslcl_status glslcl_context_adopt(struct _cl_command_queue *queue,
                                              glslcl_context **context);
GLSLCL_API glslcl_status glslcl_context_create_with(const glslcl_context_options *options,
                                                    glslcl_context **context);
GLSLCL_API void glslcl_context_release(glslcl_context *context);
/* These four return NULL or 0 for a NULL context. */
GLSLCL_API const char *glslcl_context_device_name(const glslcl_context *context);
GLSLCL_API struct _cl_context *glslcl_context_cl_context(const glslcl_context *context);
GLSLCL_API struct _cl_command_queue *glslcl_context_cl_queue(const glslcl_context *context);
GLSLCL_API uint64_t glslcl_context_count(const glslcl_context *context, int counter);
GLSLCL_API glslcl_status glslcl_context_flush(glslcl_context *context);
GLSLCL_API glslcl_status glslcl_context_finish(glslcl_context *context);

GLSLCL_API glslcl_status glslcl_image_create(glslcl_context *context, const glslcl_image_info *info,
                                             glslcl_image **image);
GLSLCL_API glslcl_status glslcl_image_adopt(glslcl_context *context, const glslcl_image_info *info,
                                            const glslcl_image_memory *memory,
                                            glslcl_image **image);
/* The image lies in the host's memory, which a CPU works on in place. Touch that memory only while
 * the image is mapped, and keep it until the last command on the image has finished. A pitch of 0
 * means tightly packed. */
GLSLCL_API glslcl_status glslcl_image_wrap(glslcl_context *context, const glslcl_image_info *info,
                                           void *texels, size_t size, size_t row_pitch,
                                           glslcl_image **image);
GLSLCL_API glslcl_status glslcl_image_region(glslcl_image *image, const glslcl_rect *rect,
                                             glslcl_image **view);
/* A level or a layer of -1 keeps them all; a NULL format keeps the format. */
GLSLCL_API glslcl_status glslcl_image_view(glslcl_image *image, int level, int layer,
                                           const char *format, glslcl_image **view);
GLSLCL_API void glslcl_image_release(glslcl_image *image);
/* A transfer blocks if `event` is NULL, and otherwise is asynchronous. */
GLSLCL_API glslcl_status glslcl_image_upload(glslcl_image *image, const void *texels, size_t size,
                                             glslcl_event **event);
GLSLCL_API glslcl_status glslcl_image_download(glslcl_image *image, void *texels, size_t size,
                                               glslcl_event **event);
/* With these two, the host's rows start `row_pitch` bytes apart. */
GLSLCL_API glslcl_status glslcl_image_upload_rows(glslcl_image *image, const void *texels,
                                                  size_t size, size_t row_pitch,
                                                  glslcl_event **event);
GLSLCL_API glslcl_status glslcl_image_download_rows(glslcl_image *image, void *texels, size_t size,
                                                    size_t row_pitch, glslcl_event **event);
GLSLCL_API glslcl_status glslcl_image_map(glslcl_image *image, int mode,
                                          glslcl_host_memory **memory);
GLSLCL_API glslcl_status glslcl_image_fill(glslcl_image *image, const double rgba[4]);
GLSLCL_API glslcl_status glslcl_image_copy(glslcl_image *to, glslcl_image *from);
GLSLCL_API glslcl_status glslcl_image_generate_mipmaps(glslcl_image *image);
GLSLCL_API glslcl_status glslcl_image_cl_memory(glslcl_image *image, glslcl_image_memory *memory);

GLSLCL_API glslcl_status glslcl_buffer_create(glslcl_context *context, uint64_t size,
                                              glslcl_buffer **buffer);
GLSLCL_API glslcl_status glslcl_buffer_adopt(glslcl_context *context, struct _cl_mem *memory,
                                             glslcl_buffer **buffer);
GLSLCL_API glslcl_status glslcl_buffer_range(glslcl_buffer *buffer, uint64_t offset, uint64_t size,
                                             glslcl_buffer **range);
GLSLCL_API void glslcl_buffer_release(glslcl_buffer *buffer);
GLSLCL_API glslcl_status glslcl_buffer_upload(glslcl_buffer *buffer, const void *bytes, size_t size,
                                              glslcl_event **event);
GLSLCL_API glslcl_status glslcl_buffer_download(glslcl_buffer *buffer, void *bytes, size_t size,
                                                glslcl_event **event);
GLSLCL_API glslcl_status glslcl_buffer_map(glslcl_buffer *buffer, int mode,
                                           glslcl_host_memory **memory);
GLSLCL_API glslcl_status glslcl_buffer_clear(glslcl_buffer *buffer);
GLSLCL_API glslcl_status glslcl_buffer_copy(glslcl_buffer *to, glslcl_buffer *from);
GLSLCL_API glslcl_status glslcl_buffer_cl_memory(glslcl_buffer *buffer, struct _cl_mem **memory,
                                                 uint64_t *offset);

GLSLCL_API glslcl_status glslcl_host_memory_pin(glslcl_context *context, size_t size,
                                                glslcl_host_memory **memory);
/* Either pitch may be NULL. */
GLSLCL_API void *glslcl_host_memory_data(const glslcl_host_memory *memory, size_t *row_pitch,
                                         size_t *slice_pitch);
GLSLCL_API void glslcl_host_memory_release(glslcl_host_memory *memory); /* unmaps it */

GLSLCL_API glslcl_status glslcl_event_wait(glslcl_event *event);
GLSLCL_API void glslcl_event_release(glslcl_event *event);

/* `options` may be NULL. Its output, optimisation and target are not used. */
GLSLCL_API glslcl_status glslcl_program_create(glslcl_context *context,
                                               const glslcl_source *sources, size_t count,
                                               const glslcl_options *options, int optimize,
                                               glslcl_program **program);
/* The same with checks, or with other settings for debugPrintfEXT. */
GLSLCL_API glslcl_status glslcl_program_create_debug(glslcl_context *context,
                                                     const glslcl_source *sources, size_t count,
                                                     const glslcl_options *options, int optimize,
                                                     const glslcl_debug *debug,
                                                     glslcl_program **program);
/* Both wait for the launches so far, and give what has been recorded since the last call. A report
 * is valid only during the call of `visit`. The text is valid until the next such call for this
 * program. */
GLSLCL_API glslcl_status glslcl_program_take_reports(glslcl_program *program,
                                                     void (*visit)(void *user_data,
                                                                   const glslcl_diagnostic *report),
                                                     void *user_data);
GLSLCL_API glslcl_status glslcl_program_take_printed(glslcl_program *program, const char **text);
GLSLCL_API void glslcl_program_release(glslcl_program *program);
GLSLCL_API unsigned glslcl_program_local_size(const glslcl_program *program, unsigned axis);
/* Each of these returns NULL if `index` is past the last item. */
GLSLCL_API const glslcl_variable *glslcl_program_uniform(const glslcl_program *program,
                                                         size_t index);
GLSLCL_API const glslcl_resource *glslcl_program_resource(const glslcl_program *program,
                                                          size_t index);
GLSLCL_API const glslcl_variable *glslcl_program_member(const glslcl_program *program,
                                                        size_t resource, size_t index);
/* Returns the name of the resource that declares this set and binding, or NULL if there is none. */
GLSLCL_API const char *glslcl_program_binding_name(const glslcl_program *program, int set,
                                                   int binding);

/* Returns a linear, clamping sampler. Passing a NULL sampler means the same. */
GLSLCL_API glslcl_sampler glslcl_default_sampler(void);
GLSLCL_API glslcl_status glslcl_program_bind_image(glslcl_program *program, const char *name,
                                                   glslcl_image *image,
                                                   const glslcl_sampler *sampler);
GLSLCL_API glslcl_status glslcl_program_bind_sampler(glslcl_program *program, const char *name,
                                                     const glslcl_sampler *sampler);
GLSLCL_API glslcl_status glslcl_program_bind_buffer(glslcl_program *program, const char *name,
                                                    glslcl_buffer *buffer);
GLSLCL_API glslcl_status glslcl_program_bind_attribute(glslcl_program *program, const char *name,
                                                       glslcl_buffer *buffer, unsigned components,
                                                       uint32_t offset, uint32_t stride);
GLSLCL_API glslcl_status glslcl_program_bind_attribute_with(glslcl_program *program,
                                                            const char *name, glslcl_buffer *buffer,
                                                            const glslcl_attribute *layout);
GLSLCL_API glslcl_status glslcl_program_bind_nothing(glslcl_program *program, const char *name);
/* `values` holds `count` scalars of int32_t (for GLSLCL_BOOL too), uint32_t, int64_t, uint64_t,
 * float or double. */
GLSLCL_API glslcl_status glslcl_program_set_uniform(glslcl_program *program, const char *name,
                                                    int scalar, const void *values, size_t count);
GLSLCL_API glslcl_status glslcl_program_set_subroutine(glslcl_program *program, const char *name,
                                                       const char *function);
GLSLCL_API glslcl_status glslcl_program_dispatch(glslcl_program *program, uint32_t groups_x,
                                                 uint32_t groups_y, uint32_t groups_z);
/* `draw` may be NULL for a fragment shader alone. */
GLSLCL_API glslcl_status glslcl_program_draw(glslcl_program *program, const glslcl_draw *draw);
GLSLCL_API glslcl_status glslcl_program_draw_with(glslcl_program *program, const glslcl_draw *draw,
                                                  const glslcl_draw_state *state);
/* These build the kernels that the same dispatch or draw would wait for, and launch nothing. */
GLSLCL_API glslcl_status glslcl_program_prepare_dispatch(glslcl_program *program, uint32_t groups_x,
                                                         uint32_t groups_y, uint32_t groups_z);
GLSLCL_API glslcl_status glslcl_program_prepare_draw(glslcl_program *program,
                                                     const glslcl_draw *draw);
GLSLCL_API glslcl_status glslcl_program_prepare_draw_with(glslcl_program *program,
                                                          const glslcl_draw *draw,
                                                          const glslcl_draw_state *state);
/* Says that a uniform or block member changes often, so that no kernel is specialised on its
 * value. */
GLSLCL_API glslcl_status glslcl_program_mark_varying(glslcl_program *program, const char *name);

#ifdef __cplusplus
}
#endif
