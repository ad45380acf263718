/* The C API of the render library, which runs effects from file to file. It reports failures as
 * runtime.h does. render.hpp says more about each call. */
#pragma once

#include <glslcl/effect.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct glslcl_job glslcl_job;

typedef struct glslcl_progress {
  uint64_t frames;
  size_t files, files_in_all;
  double fraction; /* of the whole job; 0 if its length is unknown */
} glslcl_progress;

/* Each function may be NULL. Only one is called at a time, and none after the job has ended. */
typedef struct glslcl_job_hooks {
  void *user;
  /* `severity` is "note", "warning" or "error". */
  void (*report)(void *user, const char *severity, const char *message);
  void (*progress)(void *user, const glslcl_progress *progress);
  /* Asked many times a second. A job that is stopped keeps the frames so far, and succeeds. */
  int (*should_stop)(void *user);
} glslcl_job_hooks;

GLSLCL_API glslcl_status glslcl_job_create(glslcl_job **job);
GLSLCL_API void glslcl_job_release(glslcl_job *job);
/* `option` is "effect", or one of glslcl-run's without its dashes, such as "input", "output" or
 * "scale". `value` is NULL for a flag. */
GLSLCL_API glslcl_status glslcl_job_set(glslcl_job *job, const char *option, const char *value);
/* `hooks` may be NULL. */
GLSLCL_API glslcl_status glslcl_job_run(const glslcl_job *job, const glslcl_job_hooks *hooks);

#ifdef __cplusplus
}
#endif
