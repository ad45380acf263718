# Each folder holds a tool's sources; the programs are declared here so that they land in build/tools.
subdir('common')

subdir('glslcl')

subdir('files')

subdir('run')

subdir('test')
