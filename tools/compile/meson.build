glslcl_sources = files('driver.cpp', 'effects.cpp', 'main.cpp', 'single_pass.cpp', 'text.cpp',
  'words.cpp', 'flags.cpp', 'report.cpp')
