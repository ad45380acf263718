# Tests a library of shaders under CTest, against an installed glslcl:
#   cmake -S . -B build && ctest --test-dir build
# `cmake --build build --target update-expected` accepts results that have changed.
cmake_minimum_required(VERSION 3.16)
project(shader-library NONE)

find_package(glslcl 0.1 REQUIRED)
enable_testing()

set(flags -I "${PROJECT_SOURCE_DIR}/shaders" --results "${PROJECT_BINARY_DIR}/results")
file(GLOB tests CONFIGURE_DEPENDS tests/*.shader_test)
foreach(test IN LISTS tests)
  get_filename_component(name "${test}" NAME_WE)
  add_test(NAME "${name}" COMMAND glslcl::test ${flags} "${test}")
  set_tests_properties("${name}" PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

add_custom_target(update-expected
  COMMAND glslcl::test ${flags} --update "${PROJECT_SOURCE_DIR}/tests")
