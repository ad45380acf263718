link_sources = files('link.cpp', 'locations.cpp', 'uniforms.cpp', 'variable.cpp', 'varyings.cpp')
