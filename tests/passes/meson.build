test('passes', executable('passes_tests', 'golden_test.cpp', 'kernel_test.cpp',
  dependencies: [test_support_dep, api_dep]), suite: 'unit')
