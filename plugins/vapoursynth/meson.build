vapoursynth_dep = dependency('vapoursynth', version: '>= 66', required: get_option('vapoursynth'),
  include_type: 'system')
if vapoursynth_dep.found()
  # VapourSynth unloads its plugins, but OpenCL's threads outlive that.
  vapoursynth_plugin = shared_module('vsglslcl', 'frames.cpp', 'plugin.cpp',
    dependencies: [glslcl_render_dep,
                   vapoursynth_dep.partial_dependency(compile_args: true, includes: true)],
    link_args: is_elf ? '-Wl,-z,nodelete' : [],
    install: true, install_dir: get_option('libdir') / 'vapoursynth',
    install_rpath: origin / '..')
endif
