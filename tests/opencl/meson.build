test('opencl', executable('opencl_tests',
  'drawing_test.cpp', 'golden_test.cpp', 'host.cpp', 'interface_test.cpp', 'interpreter.cpp',
  'memory_test.cpp', 'sampling_test.cpp', 'texel_test.cpp',
  dependencies: [opencl_backend_dep, glsl_dep, test_support_dep]), suite: 'unit', timeout: 120)

# The interpreter runs one pixel at a time, so what needs a whole quad runs on a device.
test('opencl-quads', glslcl_test_exe, suite: 'device', timeout: 120,
  args: files('quads/discard-from-anywhere.shader_test', 'quads/implicit-level-of-detail.shader_test'))
