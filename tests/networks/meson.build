network_tests = executable('network_tests', 'generator.cpp', 'network_test.cpp',
  'recognize_test.cpp', dependencies: [gl_effect_dep, test_support_dep])
test('convolutions', network_tests, args: '--gtest_filter=Recognize.*', suite: 'unit')
test('networks', network_tests, args: '--gtest_filter=-Recognize.*', suite: 'device', timeout: 600)
