render_lib = static_library('render', 'c_api.cpp', 'conversions.cpp', 'converter.cpp',
  'effects.cpp', 'options.cpp', 'pipeline.cpp', 'probe.cpp', 'transfers.cpp',
  'wiring/values.cpp', 'wiring/extents.cpp', 'wiring/pass.cpp', 'wiring/shader.cpp',
  'outlet.cpp', 'patterns.cpp', 'picture_sinks.cpp', 'player.cpp', 'run.cpp', 'sinks.cpp',
  'slideshow.cpp', 'sound.cpp', 'sources.cpp', 'tasks.cpp', 'timeline.cpp',
  'wiring/bindings.cpp', 'wiring/geometry.cpp', 'wiring/uniforms.cpp', 'wiring/wiring.cpp',
  kwargs: effect_options)
render_dep = declare_dependency(link_with: render_lib, dependencies: effect_dep)

# It has its own copies of the effect library's private parts.
hides_copies = []
foreach name : is_elf ? ['formats', 'graph', 'media'] : []
  hides_copies += '-Wl,--exclude-libs,lib@0@.a'.format(name)
endforeach
libglslcl_render = shared_library('glslcl-render', link_whole: render_lib,
  link_with: [formats_lib, graph_lib, io_lib],
  dependencies: [media_dep, glslcl_effect_dep, llvm_dep, dependency('threads')],
  link_args: exports_args + hides_copies, install_rpath: finds_libraries, kwargs: library_options)
glslcl_render_dep = declare_dependency(link_with: libglslcl_render, dependencies: glslcl_effect_dep)
