/* Runs an effect on a clip or a picture, at twice its size: render EFFECT INPUT OUTPUT */
#include <glslcl/render.h>

#include <stdio.h>

static void report(void *user, const char *severity, const char *message) {
  fprintf((FILE *)user, "%s: %s\n", severity, message);
}

int main(int argc, char **argv) {
  glslcl_job *job = NULL;
  glslcl_job_hooks hooks = {NULL, report, NULL, NULL};
  int failed = 0;
  if (argc != 4) {
    fputs("usage: render EFFECT INPUT OUTPUT\n", stderr);
    return 2;
  }
  hooks.user = stderr;
  failed = glslcl_job_create(&job) || glslcl_job_set(job, "effect", argv[1]) ||
           glslcl_job_set(job, "scale", "2") || glslcl_job_set(job, "input", argv[2]) ||
           glslcl_job_set(job, "output", argv[3]) || glslcl_job_run(job, &hooks);
  if (failed)
    report(stderr, "error", glslcl_error_message());
  glslcl_job_release(job);
  return failed;
}
