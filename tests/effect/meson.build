gl_effect_lib = static_library('gl_effect', 'gl_effect.cpp', 'gl_program.cpp',
  dependencies: [reference_dep, effect_dep])
gl_effect_dep = declare_dependency(link_with: gl_effect_lib, include_directories: '.',
  dependencies: [effect_dep, reference_dep])

effect_tests = executable('effect_tests', 'executor_test.cpp', 'fixture.cpp', 'mpv_test.cpp',
  'retro_test.cpp', 'safety_test.cpp', 'web_test.cpp', 'collection_test.cpp',
  dependencies: [gl_effect_dep, gtest_dep])
test('effect files', effect_tests, args: '--gtest_filter=*Text.*', suite: 'unit')
test('executor', effect_tests, args: '--gtest_filter=Executing.*:Safety.*',
  suite: ['device', 'threads'], timeout: 600)
test('effects', effect_tests, args: '--gtest_filter=-*Text.*:Executing.*:Safety.*', suite: 'device',
  timeout: 600)
