# What other projects find us by: pkg-config, CMake's find_package, and a Meson subproject.
root = meson.project_source_root()
install_subdir(root / 'include/glslcl', install_dir: get_option('includedir'))
install_subdir(root / 'shaders', install_dir: get_option('datadir') / 'glslcl')
install_subdir(root / 'docs', install_dir: get_option('datadir') / 'doc/glslcl',
  strip_directory: true)

pkgconfig = import('pkgconfig')
pkgconfig.generate(libglslcl, description: 'Compiler from GLSL to OpenCL C')
meson.override_dependency('glslcl', glslcl_dep)
meson.override_find_program('glslcl', glslcl_exe)
if has_runtime
  pkgconfig.generate(libglslcl_runtime, description: 'Runs GLSL on OpenCL devices',
    libraries: '-lglslcl')
  meson.override_dependency('glslcl-runtime', glslcl_runtime_dep)
  pkgconfig.generate(name: 'glslcl-effect', libraries: ['-L${libdir}', '-lglslcl-effect'],
    description: 'Runs mpv, libretro, ISF and Shadertoy effects', requires: 'glslcl-runtime')
  meson.override_dependency('glslcl-effect', glslcl_effect_dep)
  pkgconfig.generate(name: 'glslcl-render', libraries: ['-L${libdir}', '-lglslcl-render'],
    description: 'Runs effects on pictures and clips', requires: 'glslcl-effect')
  meson.override_dependency('glslcl-render', glslcl_render_dep)
endif

up_from_libdir = '.'
foreach folder : get_option('libdir').split('/')
  up_from_libdir = up_from_libdir / '..'
endforeach
configure_file(input: 'glslclConfig.cmake.in', output: '@BASENAME@',
  configuration: {'INCLUDEDIR': up_from_libdir / get_option('includedir'),
                  'BINDIR': up_from_libdir / get_option('bindir')},
  install_dir: get_option('libdir') / 'cmake/glslcl')
configure_file(input: 'glslclConfigVersion.cmake.in', output: '@BASENAME@', format: 'cmake@',
  configuration: {'VERSION': meson.project_version()},
  install_dir: get_option('libdir') / 'cmake/glslcl')
