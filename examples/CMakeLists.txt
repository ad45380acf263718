# The examples as a CMake project of their own, against an installed glslcl.
cmake_minimum_required(VERSION 3.16)
project(glslcl-examples C CXX)

find_package(glslcl REQUIRED)

add_executable(compile compile.c)
target_link_libraries(compile glslcl::glslcl)

add_executable(invert invert.cpp)
target_link_libraries(invert glslcl::runtime)

add_executable(effect-c effect.c)
target_link_libraries(effect-c glslcl::effect)

add_executable(effect-cpp effect.cpp)
target_link_libraries(effect-cpp glslcl::effect)

add_executable(render render.c)
target_link_libraries(render glslcl::render)
