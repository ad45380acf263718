subdir('glsl/ir')
subdir('glsl/builtins')
subdir('glsl')
subdir('opencl')
subdir('compiler')
subdir('os')
subdir('runtime')
subdir('io')
if has_runtime
  subdir('media')
endif
subdir('effect')
if has_runtime
  subdir('render')
endif
