test('link', executable('link_test', 'link_test.cpp', dependencies: [glsl_dep, gtest_dep]),
  protocol: 'gtest', suite: 'unit')
