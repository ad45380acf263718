test('ir', executable('ir_tests', 'text_test.cpp', 'verifier_test.cpp',
  dependencies: test_support_dep), suite: 'unit')
