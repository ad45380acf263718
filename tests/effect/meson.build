gl_effect_lib = static_library('gl_effect', 'gl_effect.cpp', 'gl_program.cpp',
  dependencies: [reference_dep, effect_dep])
gl_effect_dep = declare_dependency(link_with: gl_effect_lib, include_directories: '.',
  dependencies: [effect_dep, reference_dep])
