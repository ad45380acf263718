# Tools say #include "common/command.h".
tools_common_lib = static_library('tools_common', 'command.cpp', 'help.cpp',
  cpp_args: '-DGLSLCL_VERSION="@0@"'.format(meson.project_version()), include_directories: '..',
  dependencies: io_dep)
tools_common_dep = declare_dependency(link_with: tools_common_lib, dependencies: io_dep,
  include_directories: include_directories('..'))

tool_main = files('main.cpp')
if is_windows
  tool_main += import('windows').compile_resources('utf8.rc', depend_files: 'utf8.manifest',
    include_directories: '.')
endif
