runtime_test = executable('runtime_test', 'c_client.c', 'clients_test.cpp', 'host_test.cpp',
  'launch_test.cpp', 'memory_test.cpp', 'naming_test.cpp', 'program_test.cpp', 'viewport_test.cpp',
  'context_test.cpp', 'debug_test.cpp', 'drawing_test.cpp', 'driver_test.cpp',
  dependencies: [runtime_dep, test_support_dep])
test('runtime-host', runtime_test, args: '--gtest_filter=Host*', suite: 'unit')
test('runtime', runtime_test, args: '--gtest_filter=-Host*:ShaderTestTool.*',
  suite: ['device', 'threads'], timeout: 300)
test('runtime-tool', runtime_test, args: '--gtest_filter=ShaderTestTool.*', depends: glslcl_test_exe,
  suite: 'device', timeout: 300)
