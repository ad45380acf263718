# Each folder holds a tool's sources; the programs are declared here so that they land in build/tools.
subdir('common')

subdir('compile')
# Loading the C++ library would take longer than a small compile.
glslcl_exe = executable('glslcl', glslcl_sources, dependencies: [api_dep, tools_common_dep, json_dep],
  link_with: [formats_lib, graph_lib, declarations_lib],
  link_args: ['-static-libstdc++', '-static-libgcc'], install: true)
installed_tools = [glslcl_exe]
if not has_runtime
  subdir_done()
endif

subdir('run')
# A program that is copied out of a build folder finds the modules beside it.
finds_modules = {'build_rpath': '$ORIGIN', 'install_rpath': tools_rpath / 'glslcl'}
glslcl_run_exe = executable('glslcl-run', glslcl_run_sources,
  dependencies: [render_dep, tools_common_dep], install: true, kwargs: finds_modules)

subdir('test')
glslcl_test_exe = executable('glslcl-test', glslcl_test_sources,
  dependencies: [shader_test_script_dep, render_dep, tools_common_dep], install: true,
  kwargs: finds_modules)
installed_tools += [glslcl_run_exe, glslcl_test_exe]
