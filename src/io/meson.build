io_lib = static_library('io', 'files.cpp', dependencies: llvm_dep, include_directories: includes,
  implicit_include_directories: false)
io_dep = declare_dependency(link_with: [io_lib, declarations_lib], include_directories: includes)
