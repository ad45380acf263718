convolution_lib = static_library('convolution',
  'bindings.cpp', 'convolution.cpp', 'kernel.cpp', 'lookups.cpp', 'match.cpp', 'print.cpp',
  'quad.cpp', 'recognize.cpp', 'tensor.cpp', 'terms.cpp', 'tiles.cpp', 'tiling.cpp', 'trace.cpp',
  'vectors.cpp', dependencies: ir_dep)
