if has_python
  test('python', python, args: files('package_test.py'), depends: python_package,
    env: {'PYTHONPATH': meson.project_build_root() / 'python'}, suite: 'device', timeout: 600)
endif
