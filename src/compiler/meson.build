# The runtime links the first library into itself; the second holds the public entry points.
compiler_lib = static_library('compiler', 'front.cpp', 'ir_input.cpp', 'merge.cpp', 'program.cpp',
  'probe_checks.cpp', 'probe_words.cpp', 'probe_writer.cpp',
  dependencies: [glsl_dep, opencl_backend_dep])
compiler_dep = declare_dependency(link_with: compiler_lib,
  dependencies: [glsl_dep, opencl_backend_dep])

api_lib = static_library('api', 'api.cpp', 'c_api.cpp', 'abi.cpp', 'c_header.cpp', 'fixed.cpp', 'includer.cpp',
  'reflection.cpp',
  cpp_args: '-DGLSLCL_VERSION="@0@"'.format(meson.project_version()), dependencies: compiler_dep)
api_dep = declare_dependency(link_with: api_lib, dependencies: compiler_dep)

# Templates of the standard library and LLVM ask to be exported whatever the default visibility.
exports_map = meson.current_source_dir() / 'exports.map'
exports_args = ['-Wl,--version-script=' + exports_map]
libglslcl = shared_library('glslcl', link_whole: api_lib, dependencies: compiler_dep,
  link_args: exports_args, link_depends: exports_map, version: meson.project_version(),
  install: true)
glslcl_dep = declare_dependency(link_with: libglslcl, include_directories: public_includes)
