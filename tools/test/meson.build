# The parser stands alone, for the fuzzer.
shader_test_script_lib = static_library('shader_test_script', 'script.cpp', 'words.cpp',
  dependencies: api_dep)
shader_test_script_dep = declare_dependency(link_with: shader_test_script_lib,
  include_directories: include_directories('..'), dependencies: api_dep)

test_tool_lib = static_library('test_tool',
  'bindings.cpp', 'buffers.cpp', 'calls.cpp', 'draw.cpp', 'draw_state.cpp',
  'effects.cpp', 'expected.cpp', 'ir_probes.cpp', 'junit.cpp', 'main.cpp', 'pictures.cpp',
  'probes.cpp', 'runner.cpp', 'textures.cpp',
  dependencies: [shader_test_script_dep, render_dep, tools_common_dep, json_dep])
