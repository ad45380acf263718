glslcl_run_sources = files('describe.cpp', 'flags.cpp', 'inspect.cpp', 'interrupt.cpp', 'main.cpp',
  'progress.cpp')
