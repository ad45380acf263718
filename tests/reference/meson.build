reference_deps = [runtime_dep, dependency('egl'), dependency('opengl'), dependency('threads')]
pixman_dep = dependency('pixman-1', static: true, include_type: 'system')
reference_lib = static_library('reference', 'gl_objects.cpp', 'opengl.cpp', 'task.cpp', 'words.cpp',
  'gl_mesh.cpp', 'mesh.cpp',
  dependencies: reference_deps)
reference_dep = declare_dependency(link_with: reference_lib, include_directories: '.',
  dependencies: reference_deps)

random_shaders = executable('glslcl-random',
  'random_floats.cpp', 'random_grammar.cpp', 'random_hashes.cpp', 'random_main.cpp',
  'random_reduce.cpp', 'random_shader.cpp', 'random_stencil.cpp',
  dependencies: [reference_dep, tools_common_dep])
test('random shaders', random_shaders, args: ['--count', '3'], suite: 'device', timeout: 600)
test('random stencils', random_shaders, args: ['--stencils', '--count', '4', '--tunings', 'gpu,cpu'],
  suite: 'device', timeout: 600)
test('random variants', random_shaders, args: ['--variants', '--count', '2'], suite: 'device',
  timeout: 600)

reference_tests = executable('reference-tests',
  'fixture.cpp', 'image_script.cpp', 'image_test.cpp', 'memory_test.cpp', 'sampling_script.cpp',
  'sampling_test.cpp', 'texel_model.cpp', 'mesh_test.cpp', 'variants_test.cpp',
  dependencies: [reference_dep, gtest_dep])
test('images, sampling and memory', reference_tests, suite: 'device', timeout: 900)

# None of these opens OpenGL: llvmpipe's LLVM and Oclgrind's cannot share a process.
if find_program('oclgrind', required: false).found()
  simulations = {
    'images': ['--data-races', reference_tests,
               '--gtest_filter=*Ticket*:*TwoNames*:*Signature*/2DMSArray:*Formats*/11'],
    'wild accesses': [reference_tests, '--gtest_filter=Wild*'], # which race by design
    # An idle lane may load a word that another writes, and drop it; that would count as a race.
    # Oclgrind takes the wrong case of the two-bit switches that its own optimiser makes.
    'random shaders': ['--build-options', '-cl-opt-disable',
                       random_shaders, '--first=3', '--count=2', '--tunings=gpu'],
  }
  foreach name, arguments : simulations
    test(name + ' under Oclgrind', find_program('under_oclgrind.sh'), args: arguments,
      env: {'GLSLCL_TARGET': 'gpu'}, suite: 'device', timeout: 600)
  endforeach
else
  test('anything under Oclgrind', find_program('sh'), args: ['-c', 'exit 77'], suite: 'device')
endif
