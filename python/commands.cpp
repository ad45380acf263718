// The way in for the commands that pip installs, so that a wheel needs no second copy of the code.
#include "common/command.h"

#include <glslcl/export.h>

extern "C" GLSLCL_API int glslcl_command(const char *tool, int argc, char **argv) {
  using namespace glslcl::tools;
  const std::string_view name = tool;
  return (name == "run" ? runMain : name == "test" ? testMain : compileMain)(argc, argv);
}
