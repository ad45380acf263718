os_needs = [llvm_dep, dependency('threads'), is_windows ? [] : dependency('dl')]
os_lib = static_library('os', is_windows ? 'windows.cpp' : 'posix.cpp', 'thread.cpp',
  include_directories: includes, dependencies: os_needs)
os_dep = declare_dependency(link_with: os_lib, include_directories: includes, dependencies: os_needs)
