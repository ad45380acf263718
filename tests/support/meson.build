# Tests say #include "support/support.h". A test that runs a tool lists it under `depends`.
test_support_lib = static_library('test_support', 'support.cpp',
  cpp_args: ['-DGLSLCL_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
             '-DGLSLCL_BUILD_DIR="@0@"'.format(meson.project_build_root())],
  include_directories: '..', dependencies: [ir_dep, os_dep, gtest_dep])
test_support_dep = declare_dependency(link_with: test_support_lib,
  include_directories: include_directories('..'), dependencies: [ir_dep, gtest_dep])
