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
video_module = []
video_module_path = ''
if has_video
  video_module = shared_module('glslcl-video', link_whole: video_lib, dependencies: ffmpeg_deps,
    name_prefix: '', install: true, install_dir: get_option('libdir') / 'glslcl')
  video_module_path = '..' / get_option('libdir') / 'glslcl/glslcl-video.so'
endif
glslcl_run_exe = executable('glslcl-run', glslcl_run_sources,
  cpp_args: '-DGLSLCL_VIDEO_MODULE="@0@"'.format(video_module_path), link_depends: video_module,
  dependencies: [job_dep, dependency('dl')], install: true)

subdir('test')
glslcl_test_exe = executable('glslcl-test', glslcl_test_sources,
  dependencies: [shader_test_script_dep, effect_dep, tools_common_dep], install: true)
installed_tools += [glslcl_run_exe, glslcl_test_exe]
