# Only SPIRV-Cross's header is needed here. Its library is loaded when SPIR-V is first read.
spirv_cross = dependency('spirv-cross-c-shared', required: get_option('spirv'), include_type: 'system')
spirv_dep = []
if spirv_cross.found()
  spirv_dep = declare_dependency(dependencies: spirv_cross.partial_dependency(compile_args: true, includes: true),
    compile_args: '-DGLSLCL_SPIRV_CROSS="libspirv-cross-c-shared@0@"'.format(
      {'windows': '.dll', 'darwin': '.dylib'}.get(host_machine.system(), '.so.0')))
endif
spirv_lib = static_library('spirv', 'spirv.cpp', spirv_cross.found() ? 'spirv_cross.cpp' : [],
  dependencies: [ir_dep, spirv_dep])

# The runtime links the first library into itself; the second holds the public entry points.
compiler_lib = static_library('compiler', 'front.cpp', 'ir_input.cpp', 'merge.cpp', 'program.cpp',
  'probe_checks.cpp', 'probe_words.cpp', 'probe_writer.cpp', link_with: spirv_lib,
  dependencies: [glsl_dep, opencl_backend_dep])
compiler_dep = declare_dependency(link_with: compiler_lib,
  dependencies: [glsl_dep, opencl_backend_dep])

api_lib = static_library('api', 'api.cpp', 'c_api.cpp', 'abi.cpp', 'c_header.cpp', 'fixed.cpp', 'includer.cpp',
  'reflection.cpp', 'image_objects.cpp', 'passes.cpp',
  cpp_args: '-DGLSLCL_VERSION="@0@"'.format(meson.project_version()), dependencies: [compiler_dep, json_dep])
api_dep = declare_dependency(link_with: api_lib, dependencies: compiler_dep)

# Templates of the standard library and LLVM ask to be exported whatever the default visibility.
exports_map = meson.current_source_dir() / 'exports.map'
exports_args = is_elf ? ['-Wl,--version-script=' + exports_map] : []
# A wheel has all of the code in its extension module.
library_options = {'link_depends': exports_map, 'version': meson.project_version(),
  'install': not is_wheel, 'build_by_default': not is_wheel}
libglslcl = shared_library('glslcl', link_whole: api_lib, dependencies: compiler_dep,
  link_args: exports_args, kwargs: library_options)
glslcl_dep = declare_dependency(link_with: libglslcl, include_directories: public_includes)
