# The benchmarks read glslcl-run's command lines too.
job_needs = [effect_dep, tools_common_dep]
job_lib = static_library('job', 'job.cpp', 'media_options.cpp', 'values.cpp',
  dependencies: job_needs)
job_dep = declare_dependency(link_with: job_lib, dependencies: job_needs)

glslcl_run_sources = files('bindings.cpp', 'describe.cpp', 'effects.cpp', 'extents.cpp',
  'frames.cpp', 'geometry.cpp', 'inspect.cpp', 'main.cpp', 'play.cpp', 'progress.cpp',
  'session.cpp', 'shader.cpp', 'sink.cpp', 'uniforms.cpp', 'wiring.cpp')
glslcl_run_sources += files('destination.cpp', 'feed.cpp', 'interrupt.cpp', 'patterns.cpp',
  'photos.cpp', 'pictures.cpp', 'timeline.cpp', 'video_module.cpp')
