compile_tool_lib = static_library('compile_tool', 'driver.cpp', 'effects.cpp', 'main.cpp', 'single_pass.cpp', 'text.cpp',
  'words.cpp', 'flags.cpp', 'report.cpp', dependencies: [api_dep, tools_common_dep, json_dep],
  link_with: [formats_lib, graph_lib, declarations_lib])
