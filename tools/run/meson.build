# The benchmarks read glslcl-run's command lines too.
job_needs = [media_dep, runtime_dep, tools_common_dep]
job_lib = static_library('job', 'job.cpp', 'values.cpp', dependencies: job_needs)
job_dep = declare_dependency(link_with: job_lib, dependencies: job_needs)

glslcl_run_sources = files('bindings.cpp', 'dialect.cpp', 'extents.cpp', 'frames.cpp',
  'geometry.cpp', 'main.cpp', 'mipmaps.cpp', 'shader.cpp', 'sink.cpp', 'step.cpp', 'store.cpp',
  'uniforms.cpp')
