test('shaders', executable('shaders_tests', 'composite_test.cpp', 'filters_test.cpp', 'scenes_test.cpp',
  dependencies: [test_support_dep, runtime_dep, dependency('pixman-1', include_type: 'system')]),
  suite: 'device', timeout: 600)
