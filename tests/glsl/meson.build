test('glsl', executable('glsl_tests', 'frontend_test.cpp', 'limits_test.cpp', 'rules_test.cpp',
  dependencies: [test_support_dep, glsl_dep]), suite: 'unit', timeout: 600)
test('glsl goldens', glslcl_test_exe, args: files('golden/all.shader_test'), suite: 'unit')
