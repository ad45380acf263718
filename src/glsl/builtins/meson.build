builtins_lib = static_library('builtins',
  'language.cpp',
  dependencies: ir_dep)
builtins_dep = declare_dependency(link_with: builtins_lib, dependencies: ir_dep)
