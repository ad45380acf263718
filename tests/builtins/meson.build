test('builtins',
  executable('builtins_test', 'signatures_test.cpp', 'values_test.cpp',
    dependencies: [builtins_dep, test_support_dep]),
  protocol: 'gtest', suite: 'unit')
