test('opencl', executable('opencl_tests',
  'drawing_test.cpp', 'golden_test.cpp', 'host.cpp', 'interface_test.cpp', 'interpreter.cpp',
  'memory_test.cpp', 'sampling_test.cpp', 'texel_test.cpp',
  dependencies: [opencl_backend_dep, glsl_dep, test_support_dep]), suite: 'unit', timeout: 120)
