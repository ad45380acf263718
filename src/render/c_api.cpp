// The C API of the render library, over the C++ one.
#include "runtime/c_api.h"

#include <glslcl/render.h>
#include <glslcl/render.hpp>

struct glslcl_job {
  glslcl::render::Job value;
};

namespace glslcl::render {
namespace {

Hooks hooksFromC(const glslcl_job_hooks &given) {
  Hooks hooks;
  if (given.report)
    hooks.report = [given](const Diagnostic &it) {
      given.report(given.user,
                   it.severity == Severity::Error  ? "error"
                   : it.severity == Severity::Note ? "note"
                                                   : "warning",
                   (it.rendered.empty() ? it.message : it.rendered).c_str());
    };
  if (given.progress)
    hooks.progress = [given](const Progress &it) {
      const glslcl_progress progress = {it.frames, it.files, it.filesInAll, it.fraction};
      given.progress(given.user, &progress);
    };
  if (given.should_stop)
    hooks.shouldStop = [given] { return given.should_stop(given.user) != 0; };
  return hooks;
}

} // namespace
} // namespace glslcl::render

glslcl_status glslcl_job_create(glslcl_job **job) {
  return glslcl::runtime::produce(job, [] { return glslcl::render::Job(); });
}

void glslcl_job_release(glslcl_job *job) { delete job; }

glslcl_status glslcl_job_set(glslcl_job *job, const char *option, const char *value) {
  using namespace glslcl::runtime;
  return attempt([&] { required(job)->value.set(required(option), value ? value : ""); });
}

glslcl_status glslcl_job_run(const glslcl_job *job, const glslcl_job_hooks *hooks) {
  using namespace glslcl;
  return runtime::attempt([&] {
    render::run(runtime::valueOf(job), render::hooksFromC(hooks ? *hooks : glslcl_job_hooks{}));
  });
}
