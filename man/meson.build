# Each tool prints its own page and completions from its option table, so they cannot disagree.
if meson.can_run_host_binaries() and not is_windows
  foreach tool : installed_tools
    name = tool.name()
    custom_target(output: name + '.1', command: [tool, '--man'], capture: true,
      install: true, install_dir: get_option('mandir') / 'man1')
    foreach shell, path : {'bash': ['bash-completion/completions', name + '.bash'],
                           'zsh': ['zsh/site-functions', '_' + name],
                           'fish': ['fish/vendor_completions.d', name + '.fish']}
      custom_target(output: path[1], command: [tool, '--completion', shell], capture: true,
        install: true, install_dir: get_option('datadir') / path[0])
    endforeach
  endforeach
endif
