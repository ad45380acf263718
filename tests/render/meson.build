render_tests = executable('render_tests', 'options_test.cpp', 'pictures_test.cpp',
  'render_test.cpp', dependencies: [test_support_dep, render_dep, dependency('libjpeg'),
                                    dependency('OpenEXR', include_type: 'system'), dependency('zlib')])
test('picture files and options', render_tests, args: '--gtest_filter=-Render*', suite: 'unit')
test('render loop', render_tests, args: '--gtest_filter=Render*', suite: ['device', 'threads'],
  timeout: 600)
