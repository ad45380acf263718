# scripts/fuzz configures the instrumentation, gathers seeds and runs these.
fuzz_deps = {'glsl': api_dep, 'ir': api_dep, 'shader_test': shader_test_script_dep}
foreach name, dep : fuzz_deps
  executable('fuzz-' + name, name + '.cpp', dependencies: dep, link_args: '-fsanitize=fuzzer')
endforeach
