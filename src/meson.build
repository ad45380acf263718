subdir('glsl/ir')
subdir('glsl/builtins')
subdir('glsl')
subdir('opencl')
subdir('compiler')
subdir('runtime')
if has_runtime
  subdir('media')
endif
subdir('effect')
