project('glslcl', 'cpp', 'c',
  version: '0.1.0',
  meson_version: '>= 0.61',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=2', 'b_ndebug=if-release'])

cxx = meson.get_compiler('cpp')
add_project_arguments(
  '-Wno-missing-field-initializers', '-ffunction-sections', '-fdata-sections',
  '-fvisibility=hidden', '-fvisibility-inlines-hidden',
  '-ffp-contract=off', # constant folding must round each operation on its own
  language: 'cpp')
add_project_link_arguments('-Wl,--gc-sections', language: 'cpp')

# Only Support, statically: loading libLLVM would cost more than a whole compile.
llvm_dep = dependency('llvm', version: '>= 14', modules: ['support'], static: true,
  method: 'config-tool', include_type: 'system')
public_includes = include_directories('include')
includes = include_directories('include', 'src')

subdir('src')
subdir('tools')
if get_option('tests') and not meson.is_subproject()
  subdir('tests')
  subdir('bench')
endif
