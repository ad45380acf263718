builtins_lib = static_library('builtins',
  'bits.cpp', 'builtins.cpp', 'dots.cpp', 'fragment.cpp', 'generic.cpp', 'images.cpp',
  'language.cpp', 'math.cpp', 'matrices.cpp', 'memory.cpp', 'sampling.cpp', 'scopes.cpp',
  'subgroups.cpp', 'texels.cpp', 'variables.cpp',
  dependencies: ir_dep)
builtins_dep = declare_dependency(link_with: builtins_lib, dependencies: ir_dep)
