lexer = custom_target('lexer', input: 'preprocess/lexer.re', output: 'lexer.cpp',
  command: [find_program('re2c'), '-W', '-Werror', '--no-generation-date', '-o', '@OUTPUT@', '@INPUT@'])
# Bison 3.8 marks its stack's constructor noexcept although it allocates, which would abort a host.
run_bison = '"$0" -Wall -Werror -o "$2" --defines="$3" "$1" && sed -i.old "/ stack (size_type/s/YY_NOEXCEPT//" "$3"'
grammar = custom_target('grammar', input: 'parse/grammar.y', output: ['grammar.cpp', 'grammar.h'],
  command: ['sh', '-c', run_bison, find_program('bison'), '@INPUT@', '@OUTPUT@'])

glsl_sources = files(
  'frontend.cpp',
  'source/diagnostics.cpp', 'source/sources.cpp', 'source/typos.cpp',
  'preprocess/condition.cpp', 'preprocess/directives.cpp', 'preprocess/macros.cpp',
  'preprocess/preprocessor.cpp', 'preprocess/printer.cpp', 'preprocess/token.cpp',
  'preprocess/refused.cpp', 'preprocess/version.cpp',
  'parse/keywords.cpp', 'parse/parser.cpp', 'parse/recovery.cpp', 'parse/terminals.cpp',
  'sema/blocks.cpp', 'sema/calls.cpp', 'sema/constructors.cpp', 'sema/expressions.cpp',
  'sema/functions.cpp', 'sema/interface.cpp', 'sema/layouts.cpp', 'sema/operators.cpp',
  'sema/overloads.cpp', 'sema/places.cpp', 'sema/predeclared.cpp', 'sema/qualifiers.cpp',
  'sema/sema.cpp', 'sema/statements.cpp', 'sema/subroutines.cpp', 'sema/symbols.cpp',
  'sema/hazards.cpp', 'sema/mistakes.cpp', 'sema/prints.cpp', 'sema/stages.cpp',
  'sema/types.cpp', 'sema/variables.cpp', 'sema/vulkan.cpp', 'sema/instructions.cpp')
subdir('link')

glsl_lib = static_library('glsl', glsl_sources, link_sources, lexer, grammar,
  dependencies: builtins_dep)
glsl_dep = declare_dependency(link_with: glsl_lib, dependencies: builtins_dep)
