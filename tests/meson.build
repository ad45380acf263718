# Optimising the tests themselves would take longer than running them.
gtest_dep = [declare_dependency(compile_args: '-O0'),
             dependency('gtest', main: true, include_type: 'system'),
             dependency('gmock', include_type: 'system')]

folders = ['support', 'ir', 'passes', 'builtins', 'glsl', 'link', 'opencl', 'compiler', 'runtime',
           'modern', 'execution']
# These need Mesa and pixman as peers, and run Linux's programs.
has_peers = host_machine.system() == 'linux' and not meson.is_cross_build()
if has_peers
  folders += ['reference', 'tools', 'shaders', 'hosts', 'released']
endif
foreach folder : folders + ['effect', 'networks'] + (has_pictures ? ['render'] : [])
  subdir(folder)
endforeach
