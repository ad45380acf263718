# scripts/fuzz configures the instrumentation, gathers seeds and runs these.
# The mutator's own branches say nothing about an input.
mutator = static_library('mutator', 'mutator.cpp', dependencies: llvm_dep,
  cpp_args: '-fno-sanitize=all')
fuzz_deps = {'glsl': api_dep, 'ir': api_dep, 'effect': effect_dep,
             'shader_test': [shader_test_script_dep, runtime_dep]}
foreach name, dep : fuzz_deps
  executable('fuzz-' + name, name + '.cpp', dependencies: [dep, llvm_dep], link_whole: mutator,
    link_args: '-fsanitize=fuzzer')
endforeach
