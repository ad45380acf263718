# What the runtime can say without a device. glslcl links it too, for the effect loaders.
declarations_lib = static_library('declarations', 'declarations.cpp', 'format.cpp', 'values.cpp',
  dependencies: api_dep, implicit_include_directories: false)

if not has_runtime
  subdir_done()
endif

opencl_dep = dependency('OpenCL', include_type: 'system')
# The kernel cache serves only the compiler that filled it, in the layout that it wrote.
hashed = [files('archive.h', 'builder.cpp'), ir_lib, opencl_backend_lib, compiler_lib]
compiler_hash = custom_target('compiler_hash', input: hashed, output: 'compiler_hash.c',
  command: [find_program('hash_files.py'), '@INPUT@'], capture: true)
# The rasteriser's kernels, as one string literal.
rasteriser_text = custom_target('rasteriser_text', output: 'rasteriser.inc', capture: true,
  input: ['rasteriser/assemble.cl', 'rasteriser/setup.cl', 'rasteriser/tiles.cl'],
  command: [find_program('sed'), '-e', '1s/^/R"cl(/', '-e', '$s/$/)cl"/', '@INPUT@'])
runtime_lib = static_library('runtime',
  'bindings.cpp', 'buffer.cpp', 'builder.cpp', 'c_memory.cpp', 'c_program.cpp', 'cl.cpp',
  'context.cpp', 'convolution.cpp', 'device.cpp', 'disk_cache.cpp', 'image.cpp', 'image_object.cpp',
  'launch.cpp', 'merging.cpp', 'mipmaps.cpp', 'program.cpp', 'reports.cpp', 'settings.cpp',
  'specializer.cpp', 'stage.cpp', 'storage.cpp', 'thread_stacks.cpp', 'trial.cpp', 'uniforms.cpp',
  'variants.cpp', 'viewport.cpp', 'pinning.cpp', 'platforms.cpp', 'pocl_header.cpp', 'pool.cpp', 'task.cpp', compiler_hash,
  'draw.cpp', 'driver.cpp', 'rasteriser.cpp', rasteriser_text,
  dependencies: [api_dep, opencl_dep], implicit_include_directories: false)
runtime_needs = declare_dependency(dependencies: [api_dep, opencl_dep, os_dep])
runtime_dep = declare_dependency(link_with: [runtime_lib, declarations_lib],
  dependencies: runtime_needs)

# It has its own copy of the compiler, whose entry points only libglslcl exports.
libglslcl_runtime = shared_library('glslcl-runtime', link_whole: [runtime_lib, declarations_lib],
  dependencies: runtime_needs, kwargs: library_options,
  link_args: exports_args + (is_elf ? ['-Wl,--exclude-libs,libapi.a'] : []))
glslcl_runtime_dep = declare_dependency(link_with: libglslcl_runtime, dependencies: glslcl_dep)
