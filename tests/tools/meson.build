tools_tests = executable('tools_tests', 'files_test.cpp', 'job_test.cpp', 'run_test.cpp',
  'video_test.cpp', dependencies: [test_support_dep, job_dep, image_library_deps, dependency('zlib')])
test('files', tools_tests, args: '--gtest_filter=-Run*', suite: 'unit')
test('glslcl-run', tools_tests, args: '--gtest_filter=Run*', depends: glslcl_run_exe,
  suite: 'device', timeout: 600)
