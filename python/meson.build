python = import('python').find_installation(required: get_option('python'), pure: false)
has_python = false
if python.found()
  python_dep = python.dependency(required: get_option('python')).as_system()
  pybind11_dep = dependency('pybind11', version: '>= 2.10', required: get_option('python'),
    include_type: 'system')
  has_python = python_dep.found() and pybind11_dep.found()
endif

if has_python
  python_module_sources = files('arrays.cpp', 'bundle.cpp', 'lifetime.cpp', 'module.cpp',
    'commands.cpp', 'render.cpp')
  subdir('glslcl')
  python_package += custom_target(input: '_glslcl_commands.py', output: '@PLAINNAME@',
    command: ['cp', '@INPUT@', '@OUTPUT@'])
  if is_wheel
    python.install_sources('_glslcl_commands.py')
  endif
endif
