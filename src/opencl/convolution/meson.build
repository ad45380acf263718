convolution_lib = static_library('convolution',
  'convolution.cpp', 'kernel.cpp', 'lookups.cpp', 'print.cpp', 'recognize.cpp', 'tensor.cpp',
  'terms.cpp', 'tiles.cpp', 'tiling.cpp', 'trace.cpp', 'vectors.cpp', dependencies: ir_dep)
