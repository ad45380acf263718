# Each folder's files run in one process. The shell finds them, so that a new one needs no entry.
foreach folder : ['drawing', 'faults', 'language', 'modern', 'reports', 'semantics']
  test('execution-' + folder, find_program('sh'),
    args: ['-c', '"$0" "$1"/*.shader_test', glslcl_test_exe, meson.current_source_dir() / folder],
    suite: 'device', timeout: 600)
endforeach
