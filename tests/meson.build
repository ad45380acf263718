gtest_dep = [dependency('gtest', main: true, include_type: 'system'),
             dependency('gmock', include_type: 'system')]

foreach folder : ['support', 'reference', 'ir', 'passes', 'builtins', 'glsl', 'link', 'opencl',
                  'compiler', 'runtime', 'execution', 'tools', 'shaders']
  subdir(folder)
endforeach
