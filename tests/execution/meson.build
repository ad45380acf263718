foreach folder : ['drawing', 'faults', 'language', 'modern', 'reports', 'semantics']
  test('execution-' + folder, glslcl_test_exe, args: meson.current_source_dir() / folder,
    suite: ['device'] + (folder == 'semantics' ? [folder] : []), timeout: 600)
endforeach

if has_peers
  test('glslcl-test', files('tool_test.py'), env: {'GLSLCL_TEST': glslcl_test_exe.full_path()},
    depends: glslcl_test_exe, suite: 'device', timeout: 300)
endif
