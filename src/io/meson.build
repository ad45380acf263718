io_lib = static_library('io', 'files.cpp', dependencies: os_dep, implicit_include_directories: false)
io_dep = declare_dependency(link_with: [io_lib, declarations_lib], dependencies: os_dep)
