# Each folder holds a tool's sources; the programs are declared here so that they land in build/tools.
subdir('common')

subdir('compile')
# Loading the C++ library would take longer than a small compile.
glslcl_exe = executable('glslcl', glslcl_sources, dependencies: [api_dep, tools_common_dep],
  link_args: ['-static-libstdc++', '-static-libgcc'], install: true)

subdir('run')
glslcl_run_exe = executable('glslcl-run', glslcl_run_sources, dependencies: job_dep, install: true)

subdir('test')
glslcl_test_exe = executable('glslcl-test', glslcl_test_sources,
  dependencies: [shader_test_script_dep, runtime_dep, tools_common_dep], install: true)
