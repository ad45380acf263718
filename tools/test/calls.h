// `probe value TYPE EXPRESSION OP VALUES`. A new `main` works out the expressions of all such
// lines, so that a test builds one kernel however many it has.
#pragma once

#include "script.h"

namespace glslcl::shader_test {

constexpr const char *kCallLine = "glslcl_line";    // a uniform: the line to work out
constexpr const char *kCallBlock = "glslcl_Values"; // a storage block with a member for each line

struct Call {
  std::string type, member;
  std::string expression; // in the same columns as in the test
  std::string relation;
  std::vector<Exact> expected; // one for each component
};
Call parseCall(const Command &command);

// Puts that `main` in place of the shader's own, if the script has such lines or is of a library.
void addCalls(const Script &script, CompileOptions &options);

} // namespace glslcl::shader_test
