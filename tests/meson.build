# Optimising the tests themselves would take longer than running them.
gtest_dep = [declare_dependency(compile_args: '-O0'),
             dependency('gtest', main: true, include_type: 'system'),
             dependency('gmock', include_type: 'system')]

foreach folder : ['support', 'reference', 'ir', 'passes', 'builtins', 'glsl', 'link', 'opencl',
                  'compiler', 'runtime', 'modern', 'execution', 'effect', 'networks', 'render', 'tools', 'shaders',
                  'hosts', 'released']
  subdir(folder)
endforeach
