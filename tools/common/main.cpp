#include "common/command.h"

int main(int argc, char **argv) { return glslcl::tools::GLSLCL_MAIN(argc, argv); }
