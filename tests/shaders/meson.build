shaders_tests = executable('shaders_tests', 'composite_test.cpp', 'filters_test.cpp', 'scenes_test.cpp',
  dependencies: [test_support_dep, runtime_dep, dependency('pixman-1', include_type: 'system')])
test('shaders', shaders_tests, suite: 'device', timeout: 600)

embedded_device = shared_module('embedded-device', 'embedded_device.c', dependencies: dependency('dl'))
test('shaders on a phone', shaders_tests, args: '--gtest_filter=*Histogram*:*Sharpen:*Bilinear*',
  env: {'LD_PRELOAD': embedded_device.full_path()}, depends: embedded_device, suite: 'device', timeout: 600)
