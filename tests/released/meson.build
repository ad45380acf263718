released_headers = static_library('released_headers', 'headers.cpp',
  include_directories: public_includes)
test('released interfaces', files('check'),
  args: [meson.project_build_root() / 'tools', libglslcl, libglslcl_runtime],
  depends: [glslcl_exe, glslcl_run_exe, glslcl_test_exe, released_headers], suite: 'package')
