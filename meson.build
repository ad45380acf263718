project('glslcl', 'cpp', 'c',
  version: '0.2.0',
  meson_version: '>= 0.64',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'warning_level=2', 'b_ndebug=if-release'])

cxx = meson.get_compiler('cpp')
add_project_arguments(
  '-Wno-missing-field-initializers', '-ffunction-sections', '-fdata-sections',
  '-fvisibility=hidden', '-fvisibility-inlines-hidden',
  '-ffp-contract=off', # constant folding must round each operation on its own
  language: 'cpp')
if cxx.get_id() == 'gcc' and get_option('optimization') not in ['plain', '0']
  # GCC 12's optimiser sees both, wrongly, inside std::string and LLVM's containers.
  add_project_arguments('-Wno-restrict', '-Wno-maybe-uninitialized', language: 'cpp')
endif
if cxx.get_id() == 'gcc' and get_option('unity') != 'off'
  # A unity build includes each source file, which GCC then takes for a header.
  add_project_arguments('-Wno-subobject-linkage', language: 'cpp')
endif
add_project_link_arguments(cxx.first_supported_link_argument('-Wl,--gc-sections', '-Wl,-dead_strip'),
  language: 'cpp')

is_windows = host_machine.system() == 'windows'
is_macos = host_machine.system() == 'darwin'
if is_windows
  # A unity build has more sections than the old object format counts, and Linux gives 8 MiB of stack.
  add_project_arguments(cxx.get_supported_arguments('-Wa,-mbig-obj'), language: 'cpp')
  add_project_link_arguments('-Wl,--stack,8388608', language: 'cpp')
endif
# Only ELF exports what it is not asked to, and has flags against that.
is_elf = not is_windows and not is_macos
origin = is_macos ? '@loader_path' : '$ORIGIN'
module_folder = is_windows ? get_option('bindir') : get_option('libdir') / 'glslcl'

# Only Support, statically: loading libLLVM would cost more than a whole compile.
llvm_dep = dependency('llvm', version: '>= 14', modules: ['support'], static: true,
  method: 'config-tool', include_type: 'system')
json_dep = dependency('nlohmann_json', version: '>= 3.11', include_type: 'system')
public_includes = include_directories('include')
includes = include_directories('include', 'src')

has_runtime = get_option('runtime')
is_wheel = get_option('wheel')
subdir('src')
subdir('tools')
if has_runtime
  subdir('python')
endif
if is_wheel
  subdir_done()
endif
subdir('man')
subdir('packaging')
if not has_runtime
  subdir_done()
endif
subdir('plugins/vapoursynth')
if get_option('fuzz')
  subdir('fuzz')
endif
if get_option('tests') and not meson.is_subproject()
  # Tests keep their kernels in the build folder, not in the user's caches.
  add_test_setup('default', is_default: true,
    env: {'GLSLCL_CACHE_DIR': meson.project_build_root() / 'cache/glslcl',
          'XDG_CACHE_HOME': meson.project_build_root() / 'cache'})
  subdir('tests')
  subdir('tests/python')
  subdir('tests/vapoursynth')
  if get_option('benchmarks') and has_peers
    subdir('bench')
  endif
endif
