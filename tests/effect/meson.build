peer_deps = [effect_dep, has_peers ? reference_dep : []]
gl_effect_lib = static_library('gl_effect', 'pixels.cpp',
  has_peers ? ['gl_effect.cpp', 'gl_program.cpp'] : 'plain_peer.cpp', dependencies: peer_deps)
gl_effect_dep = declare_dependency(link_with: gl_effect_lib, include_directories: '.',
  dependencies: peer_deps)

effect_tests = executable('effect_tests', 'executor_test.cpp', 'fixture.cpp', 'mpv_test.cpp',
  'retro_test.cpp', 'safety_test.cpp', 'web_test.cpp', 'collection_test.cpp',
  dependencies: [gl_effect_dep, test_support_dep])
test('effect files', effect_tests, args: '--gtest_filter=*Text.*', suite: 'unit')
test('executor', effect_tests, args: '--gtest_filter=Executing.*:Safety.*',
  suite: ['device', 'threads'], timeout: 600)
test('effects', effect_tests, args: '--gtest_filter=-*Text.*:Executing.*:Safety.*', suite: 'device',
  timeout: 600)
