# The examples as a Meson project of their own: glslcl is installed, or in subprojects/glslcl.
project('glslcl-examples', 'c', 'cpp', default_options: 'cpp_std=c++20')

executable('compile', 'compile.c', dependencies: dependency('glslcl', fallback: 'glslcl'))
executable('invert', 'invert.cpp', dependencies: dependency('glslcl-runtime', fallback: 'glslcl'))
foreach language : ['c', 'cpp']
  executable('effect-' + language, 'effect.' + language,
    dependencies: dependency('glslcl-effect', fallback: 'glslcl'))
endforeach
executable('render', 'render.c', dependencies: dependency('glslcl-render', fallback: 'glslcl'))
