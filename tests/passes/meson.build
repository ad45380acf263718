test('passes', executable('passes_tests', 'golden_test.cpp', 'kernel_test.cpp',
  dependencies: [test_support_dep, api_dep]), suite: 'unit')
test('pass goldens', glslcl_test_exe, args: files('cases/all.shader_test'), suite: 'unit')
