run_tool_lib = static_library('run_tool', 'describe.cpp', 'flags.cpp', 'inspect.cpp', 'interrupt.cpp', 'main.cpp',
  'progress.cpp', dependencies: [render_dep, tools_common_dep])
