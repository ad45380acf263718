/* Marks what the shared libraries export. Everything else in them is hidden. */
#pragma once

#define GLSLCL_API __attribute__((visibility("default")))
