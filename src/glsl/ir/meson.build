ir_sources = files('arena.cpp', 'builder.cpp', 'evaluate.cpp', 'format.cpp', 'ir.cpp', 'layout.cpp',
  'module.cpp', 'scalar.cpp', 'system_values.cpp', 'type.cpp')
subdir('text')
subdir('passes')

ir_lib = static_library('ir', ir_sources, include_directories: includes, dependencies: llvm_dep,
  implicit_include_directories: false) # our limits.h must not hide the system's
ir_dep = declare_dependency(link_with: ir_lib, include_directories: includes,
  dependencies: llvm_dep)
