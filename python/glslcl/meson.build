# The package is put together in the build folder too, so that PYTHONPATH=build/python finds it.
python_sources = ['__init__.py', '_arrays.py', '_compiler.py', '_core.pyi', '_effect.py',
  '_errors.py', '_image.py', '_render.py', '_waiting.py', 'py.typed']
python.install_sources(python_sources, subdir: 'glslcl')
python_package = []
foreach source : python_sources
  python_package += custom_target(input: source, output: source,
    command: ['cp', '@INPUT@', '@OUTPUT@'], build_by_default: true)
endforeach

python_package += python.extension_module('_core', python_module_sources,
  dependencies: [render_dep, tools_common_dep, python_dep, pybind11_dep],
  link_with: [compile_tool_lib, run_tool_lib, test_tool_lib],
  link_args: hides_archives + (is_windows ? [] : ['-Wl,-rpath,' + origin]), subdir: 'glslcl', install: true)

# The package has its own copies of the modules for pictures and video, so that it can be moved.
foreach module : media_modules
  python_package += custom_target(input: module, output: '@PLAINNAME@',
    command: ['cp', '@INPUT@', '@OUTPUT@'], install: true,
    install_dir: python.get_install_dir() / 'glslcl')
endforeach
