# Each tool prints its own page from its option table, so the two cannot disagree.
if meson.can_run_host_binaries()
  foreach tool : installed_tools
    custom_target(output: tool.name() + '.1', command: [tool, '--man'], capture: true,
      install: true, install_dir: get_option('mandir') / 'man1')
  endforeach
endif
