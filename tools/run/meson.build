# The benchmarks read glslcl-run's command lines too.
job_lib = static_library('job', 'job.cpp', 'values.cpp', dependencies: files_dep)
job_dep = declare_dependency(link_with: job_lib, dependencies: files_dep)

glslcl_run_sources = files('bindings.cpp', 'dialect.cpp', 'extents.cpp', 'frames.cpp',
  'geometry.cpp', 'main.cpp', 'mipmaps.cpp', 'shader.cpp', 'sink.cpp', 'step.cpp', 'store.cpp',
  'uniforms.cpp')
