bench_deps = [reference_dep, render_dep, tools_common_dep, opencl_dep]
bench_lib = static_library('bench', 'measure.cpp', 'workload.cpp',
  cpp_args: '-DCL_TARGET_OPENCL_VERSION=120', dependencies: bench_deps)

filter_bench = executable('glslcl-bench', 'filters.cpp', 'startup.cpp',
  link_with: bench_lib, dependencies: bench_deps)
executable('glslcl-bench-jobs', 'jobs.cpp', 'stream.cpp',
  link_with: bench_lib, dependencies: [bench_deps, pixman_dep])
executable('glslcl-bench-drawing', 'drawing.cpp', link_with: bench_lib,
  dependencies: [bench_deps, pixman_dep])
executable('glslcl-bench-effect', 'effects.cpp', link_with: bench_lib,
  dependencies: [bench_deps, gl_effect_dep])

test('workloads match OpenGL', filter_bench,
  args: ['--check', '--size', '333x141', files('workloads/workloads.txt')],
  suite: 'device', timeout: 600)

executable('glslcl-bench-call', 'call.cpp', dependencies: effect_dep)
