ir_sources += files('analysis.cpp', 'available.cpp', 'clone.cpp', 'dead_code.cpp', 'fold.cpp', 'inline.cpp',
  'jumps.cpp', 'optimize.cpp', 'promote.cpp', 'scalarize.cpp', 'simplify.cpp', 'unroll.cpp')
