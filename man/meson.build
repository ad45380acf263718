# Each tool prints its own page from its option table, so the two cannot disagree.
if meson.can_run_host_binaries()
  foreach name : ['glslcl', 'glslcl-run', 'glslcl-test']
    tool = get_variable(name.underscorify() + '_exe', disabler())
    custom_target(output: name + '.1', command: [tool, '--man'], capture: true,
      install: true, install_dir: get_option('mandir') / 'man1')
  endforeach
endif
