# Tools say #include "common/command.h".
tools_common_lib = static_library('tools_common', 'command.cpp',
  cpp_args: '-DGLSLCL_VERSION="@0@"'.format(meson.project_version()), include_directories: '..',
  dependencies: io_dep)
tools_common_dep = declare_dependency(link_with: tools_common_lib, dependencies: io_dep,
  include_directories: include_directories('..'))
