modern_tests = executable('modern_tests', 'sized_test.cpp', 'subgroups_test.cpp',
  dependencies: [runtime_dep, test_support_dep])
test('modern', modern_tests, suite: 'device', timeout: 600)
