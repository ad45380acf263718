test('compiler', executable('compiler_tests', 'api_test.cpp', 'c_api_test.cpp',
  'ir_input_test.cpp', 'paths_test.cpp', is_windows ? [] : 'cli_test.cpp',
  dependencies: [test_support_dep, api_dep, json_dep]),
  depends: glslcl_exe, suite: 'unit')

test('threads', executable('threads_test', 'threads_test.cpp',
  dependencies: [gtest_dep, api_dep, dependency('threads')]), suite: ['unit', 'threads'])

examples = meson.project_source_root() / 'examples'
test('C example', executable('example-compile', examples / 'compile.c', dependencies: glslcl_dep),
  suite: 'unit')
test('C++ example', executable('example-invert', examples / 'invert.cpp',
  dependencies: glslcl_runtime_dep), suite: 'device')

if not has_peers
  subdir_done()
endif
optimised = get_option('optimization') in ['2', '3']

# Not in the unit suite: its caps on time and memory do not fit a sanitizer build.
test('limits', executable('limits_test', 'limits_test.cpp', dependencies: test_support_dep,
  cpp_args: '-DSTACK_KIB=' + (optimised ? '2048' : '8192')),
  depends: glslcl_exe, suite: 'limits', timeout: 300)

# DenseMap is safe to destroy after a failed allocation only where its empty loop is optimised away.
if optimised
  test('allocations', executable('allocation_test', 'allocation_test.cpp',
    dependencies: [gtest_dep, api_dep]), suite: 'limits', timeout: 300)
endif

test('exports', files('check-exports'), args: [libglslcl, libglslcl_runtime], suite: 'package')

foreach flags : [['-O0'], ['-O', '--target=gpu'], ['-O', '--target=cpu']]
  test('PyOpenCL example ' + flags[-1], files(examples / 'launch.py'), args: [glslcl_exe] + flags,
    suite: 'device', timeout: 120)
endforeach

if spirv_cross.found() and find_program('glslc', required: false).found()
  test('SPIR-V', files('spirv_test.py'), env: {'TOOLS': meson.project_build_root() / 'tools'},
    depends: [glslcl_exe, glslcl_test_exe], suite: 'device', timeout: 300)
endif
