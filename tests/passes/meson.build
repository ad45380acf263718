test('passes', executable('passes_tests', 'golden_test.cpp',
  dependencies: [test_support_dep, opencl_backend_dep]), suite: 'unit')
