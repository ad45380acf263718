if vapoursynth_dep.found()
  # The Python that has VapourSynth's module is installed beside it.
  prefix = vapoursynth_dep.get_variable(pkgconfig: 'prefix')
  test('vapoursynth', find_program(prefix / 'bin/python3', 'python3'),
    args: [files('plugin_test.py'), vapoursynth_plugin, glslcl_run_exe], suite: 'device', timeout: 300)
endif
