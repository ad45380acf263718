test('glsl', executable('glsl_tests', 'frontend_test.cpp', 'limits_test.cpp', 'rules_test.cpp',
  dependencies: [test_support_dep, glsl_dep]), suite: 'unit', timeout: 600)
