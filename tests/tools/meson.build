tools_tests = executable('tools_tests', 'effects_test.cpp', 'files_test.cpp', 'job_test.cpp', 'run_test.cpp',
  'video_test.cpp', dependencies: [test_support_dep, job_dep, image_library_deps, dependency('zlib')])
test('files', tools_tests, args: '--gtest_filter=-Run*', suite: 'unit')
test('glslcl-run', tools_tests, args: '--gtest_filter=Run*', depends: glslcl_run_exe,
  suite: 'device', timeout: 600)

# These use glslcl-run as people do, and check its files with FFmpeg's programs and with Pillow.
checker = import('python').find_installation(modules: ['numpy', 'PIL'], required: false)
if checker.found()
  test('photos', checker, args: files('photos_test.py'), env: {'RUN': glslcl_run_exe.full_path()},
    depends: glslcl_run_exe, suite: 'device', timeout: 600)
  if has_video and find_program('ffmpeg', required: false).found()
    test('video', checker, args: files('clips_test.py'), env: {'RUN': glslcl_run_exe.full_path()},
      depends: glslcl_run_exe, suite: 'device', timeout: 600)
  endif
endif
