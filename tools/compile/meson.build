glslcl_sources = files('driver.cpp', 'main.cpp', 'text.cpp', 'words.cpp')
