tools_tests = executable('tools_tests', 'effects_test.cpp', 'run_test.cpp', 'video_test.cpp',
  dependencies: [test_support_dep, render_dep])
test('glslcl-run', tools_tests, depends: glslcl_run_exe,
  suite: 'device', timeout: 600)

# These use glslcl-run as people do, and check its files with FFmpeg's programs and with Pillow.
checker = import('python').find_installation(modules: ['numpy', 'PIL'], required: false)
if checker.found()
  test('photos', checker, args: files('photos_test.py'), env: {'RUN': glslcl_run_exe.full_path()},
    depends: glslcl_run_exe, suite: 'device', timeout: 600)
  foreach name : has_video ? ['clips', 'jobs'] : []
    test(name, checker, args: files(name + '_test.py'), env: {'RUN': glslcl_run_exe.full_path()},
      depends: glslcl_run_exe, suite: 'device', timeout: 600)
  endforeach
endif
