test('other hosts', files('hosts_test.py'), depends: [glslcl_exe, glslcl_run_exe],
  env: {'GLSLCL': glslcl_exe.full_path(), 'GLSLCL_RUN': glslcl_run_exe.full_path()},
  suite: 'device', timeout: 300)
