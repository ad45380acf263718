# What the runtime can say without a device. glslcl links it too, for the effect loaders.
declarations_lib = static_library('declarations', 'declarations.cpp', 'format.cpp', 'values.cpp',
  dependencies: api_dep, implicit_include_directories: false)

if not has_runtime
  subdir_done()
endif

opencl_dep = dependency('OpenCL', include_type: 'system')
runtime_lib = static_library('runtime',
  'bindings.cpp', 'buffer.cpp', 'builder.cpp', 'c_memory.cpp', 'c_program.cpp', 'cl.cpp',
  'context.cpp', 'device.cpp', 'disk_cache.cpp', 'image.cpp', 'image_object.cpp',
  'launch.cpp', 'merging.cpp', 'mipmaps.cpp', 'program.cpp', 'reports.cpp', 'settings.cpp',
  'specializer.cpp', 'stage.cpp', 'storage.cpp', 'thread_stacks.cpp', 'trial.cpp', 'uniforms.cpp',
  'variants.cpp', 'viewport.cpp',
  dependencies: [api_dep, opencl_dep], implicit_include_directories: false)
# The kernel cache tells builds of the compiler apart by their build id.
runtime_needs = declare_dependency(link_args: '-Wl,--build-id',
  dependencies: [api_dep, opencl_dep, dependency('threads')])
runtime_dep = declare_dependency(link_with: [runtime_lib, declarations_lib],
  dependencies: runtime_needs)

# It has its own copy of the compiler, whose entry points only libglslcl exports.
libglslcl_runtime = shared_library('glslcl-runtime', link_whole: [runtime_lib, declarations_lib],
  dependencies: runtime_needs, link_args: exports_args + ['-Wl,--exclude-libs,libapi.a'],
  link_depends: exports_map, version: meson.project_version(), install: true)
glslcl_runtime_dep = declare_dependency(link_with: libglslcl_runtime, dependencies: glslcl_dep)
