# Graphs and loaders need no device. All three libraries use only the runtime's public API, so
# whoever links them chooses the static or the shared runtime.
effect_options = {'dependencies': llvm_dep, 'include_directories': includes,
                  'implicit_include_directories': false}
graph_lib = static_library('graph', 'expression.cpp', 'glue.cpp', 'graph.cpp', 'parameters.cpp',
  'plane_passes.cpp', 'planes.cpp', kwargs: effect_options)
subdir('formats')
if not has_runtime
  subdir_done()
endif

shipped_shaders = custom_target(output: 'shipped_shaders.inc', depfile: 'shipped_shaders.d',
  command: [find_program('embed-shaders'), meson.project_source_root() / 'shaders', '@OUTPUT@',
            '@DEPFILE@'])
executor_lib = static_library('executor', shipped_shaders,
  'c_api.cpp', 'disk_files.cpp', 'executor.cpp',
  'merger.cpp', 'pinning.cpp', 'runner.cpp', 'runners.cpp', 'schedule.cpp', 'sizes.cpp',
  'slot_memory.cpp', 'stream.cpp', kwargs: effect_options)

effect_libs = [executor_lib, formats_lib, graph_lib]
effect_dep = declare_dependency(link_with: effect_libs,
  dependencies: [io_dep, media_dep, runtime_dep])

libglslcl_effect = shared_library('glslcl-effect', link_whole: effect_libs + media_lib,
  link_with: io_lib, dependencies: [media_dep, glslcl_runtime_dep, llvm_dep, dependency('threads')],
  link_args: exports_args, install_rpath: finds_libraries, kwargs: library_options)
glslcl_effect_dep = declare_dependency(link_with: libglslcl_effect,
  dependencies: glslcl_runtime_dep)
