# Each folder makes a tool as a library. The programs are declared here so that they land in build/tools.
subdir('common')
subdir('compile')
if has_runtime
  subdir('run')
  subdir('test')
endif
if is_wheel
  subdir_done()
endif

# Loading the C++ library would take longer than a small compile.
glslcl_exe = executable('glslcl', tool_main, cpp_args: '-DGLSLCL_MAIN=compileMain',
  link_with: compile_tool_lib, dependencies: tools_common_dep, install: true,
  link_args: cxx.get_supported_link_arguments('-static-libstdc++', '-static-libgcc'))
installed_tools = [glslcl_exe]
if not has_runtime
  subdir_done()
endif

# A program that is copied out of a build folder finds the modules beside it.
tool_options = {'dependencies': [render_dep, tools_common_dep], 'install': true,
  'build_rpath': origin, 'install_rpath': origin / '..' / module_folder}
glslcl_run_exe = executable('glslcl-run', tool_main, cpp_args: '-DGLSLCL_MAIN=runMain',
  link_with: run_tool_lib, kwargs: tool_options)
glslcl_test_exe = executable('glslcl-test', tool_main, cpp_args: '-DGLSLCL_MAIN=testMain',
  link_with: test_tool_lib, kwargs: tool_options)
installed_tools += [glslcl_run_exe, glslcl_test_exe]
