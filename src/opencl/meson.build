opencl_sources = files(
  'kernel.cpp',
  'print/expressions.cpp', 'print/file_scope.cpp', 'print/printer.cpp', 'print/spelling.cpp',
  'print/statements.cpp', 'print/text.cpp',
  'tune/atomics.cpp', 'tune/combine.cpp', 'tune/fast_math.cpp', 'tune/interior.cpp',
  'tune/lane_memory.cpp', 'tune/lane_values.cpp', 'tune/lanes.cpp', 'tune/launch.cpp',
  'tune/linear.cpp', 'tune/plan.cpp', 'tune/profile.cpp',
  'tune/polynomials.cpp', 'tune/ranges.cpp', 'tune/tables.cpp', 'tune/variation.cpp')
subdir('lower')

opencl_backend_lib = static_library('opencl_backend', opencl_sources, dependencies: ir_dep)
opencl_backend_dep = declare_dependency(link_with: opencl_backend_lib, dependencies: ir_dep)
